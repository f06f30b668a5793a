// What walls cost a whole step: walls/ENTITIES/riposte has none, and walls/ENTITIES/10000 has that
// many.
#pragma once

namespace riposte::bench {

void register_walls();

}  // namespace riposte::bench
