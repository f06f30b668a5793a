// The form by which a player joins.
import type { Join } from "riposte-client";
import { byId, find, offer } from "./dom.js";
import type { Lobby } from "./lobby.js";

const field = (name: string): HTMLInputElement => find(`input[name=${name}]`, HTMLInputElement);
const choice = (name: string): HTMLSelectElement => find(`select[name=${name}]`, HTMLSelectElement);

export class JoinForm {
  constructor(
    readonly lobby: Lobby,
    join: (url: string, join: Join) => void,
  ) {
    byId("join").onsubmit = (event) => {
      event.preventDefault();
      const { known, room } = lobby;
      const { webAddress = "", webPort = 0 } = known ?? {};
      const address = webAddress === "" ? `${location.hostname}:${webPort}` : webAddress;
      join(
        `${location.protocol.replace("http", "ws")}//${address}`,
        known?.needsToken
          ? { token: field("token").value.trim() }
          : {
              name: field("name").value,
              archetype: choice("archetype").value,
              team: choice("team").value,
              room: room?.open ? room.id : "main",
            },
      );
    };
  }

  show(wanted: boolean): void {
    const { known, locked } = this.lobby;
    byId("join").hidden = !wanted || locked || !known;
    // A token says who its player is.
    byId("token").hidden = !known?.needsToken;
    byId("wishes").hidden = !!known?.needsToken;
    const pairs = (names: string[] = []): [string, string][] => names.map((name) => [name, name]);
    offer(choice("archetype"), pairs(known?.playable));
    offer(choice("team"), [["", "any"], ...pairs(known?.teams)]);
  }
}
