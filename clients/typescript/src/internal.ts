// For the arena and the tests. Any of it can change in any release.
export { Deframer } from "./framing.js";
export { ServerMessageSchema } from "./generated/riposte/v1/session_pb.js";
export { Ground } from "./ground.js";
export { Pacer } from "./pacer.js";
export { Replica } from "./replica.js";
