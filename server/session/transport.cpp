#include "session/transport.hpp"

#include "crypto/crypto.hpp"
#include "crypto/seal.hpp"

namespace riposte {

v1::Lane new_lane_keys() {
  v1::Lane keys;
  keys.set_id(random_bytes(lane_id_size));
  keys.set_client_key(random_bytes(lane_key_size));
  keys.set_server_key(random_bytes(lane_key_size));
  return keys;
}

}  // namespace riposte
