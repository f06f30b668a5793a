// Joins the built-in arena, and smites the first enemy that it sees.
import { Refusal, connect } from "riposte-client";

const url = process.argv[2] ?? "ws://127.0.0.1:7778";
const session = connect(
  url,
  { name: "ann", archetype: "mage" },
  {
    onTick() {
      const team = session.entities.get(session.id).condition.team;
      const enemy = [...session.entities.values()].find((other) => other.condition.team !== team);
      if (enemy && session.tick % 15 === 0) {
        session.send({ cast: { skill: session.skill("smite"), aim: enemy.id } });
      }
    },
    onEvent(event) {
      if (event.case === "castRefused") console.log(`refused: ${Refusal[event.value.reason]}`);
      if (event.case !== "hit" || event.value.cast.caster !== session.id) return;
      console.log(`hit for ${event.value.damage} damage`);
      session.leave();
    },
    onEnd({ detail }) {
      console.error(detail);
      process.exitCode = 1;
    },
  },
);
