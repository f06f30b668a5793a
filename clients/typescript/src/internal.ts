// For the arena and the tests. Any of it can change in any release.
export { Deframer } from "./framing.js";
export { ClientMessageSchema, ServerMessageSchema } from "./generated/riposte/v1/session_pb.js";
export { type Box, CellGrid, boxRound } from "./cell_grid.js";
export { type MapData, type Triangle, decodeMap } from "./map_file.js";
export { MapIndex } from "./map_index.js";
export { Terrain, hullOf } from "./terrain.js";
export { Pacer } from "./pacer.js";
export { Replica } from "./replica.js";
export { stanceBetween } from "./baseline.js";
export { maxCoordinate } from "./movement.js";
