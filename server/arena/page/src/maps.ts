// Keeps the map of the room that is being shown.
import { MapIndex, decodeMap } from "riposte-client/internal";
import { fetchMap } from "./api.js";
import { messageOf, notify } from "./dom.js";

type Named = { readonly hash: bigint } | undefined;

let latest: { hash: bigint; loading: Promise<MapIndex | undefined>; map?: MapIndex } | undefined;

/** A room to ask for it, with a tick if it is not the present; or else the file itself. */
type Source = { room: string; tick?: number } | Uint8Array;

export function loadMap(named: Named, source: Source): Promise<MapIndex | undefined> {
  if (!named) return Promise.resolve(undefined);
  if (latest?.hash === named.hash) return latest.loading;
  const { hash } = named;
  const loading = (
    "room" in source ? fetchMap(source.room, source.tick ?? 0) : Promise.resolve(source)
  )
    .then((bytes) => (entry.map = new MapIndex(decodeMap(bytes, hash))))
    .catch((error: unknown) => {
      notify(`The map cannot be shown: ${messageOf(error)}.`);
      return undefined;
    });
  const entry: typeof latest & object = { hash, loading };
  latest = entry;
  return loading;
}

/** For each frame. It is undefined until it has loaded. */
export function mapIfLoaded(named: Named, source?: Source): MapIndex | undefined {
  if (source !== undefined) void loadMap(named, source);
  return named?.hash === latest?.hash ? latest?.map : undefined;
}

/** So that the next mode tries again for one that did not load. */
export function forgetFailedMap(): void {
  if (!latest?.map) latest = undefined;
}
