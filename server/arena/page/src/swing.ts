// Where a swing has its hitboxes, some time into its cast.
import { type Pose, type Skill, poseOf } from "riposte-client";

/** From where it rests, about its owner. Undefined while no swing moves it. */
export function swingPose(skill: Skill, hitbox: string, ticks: number): Pose | undefined {
  for (const { delivery, windupTicks, activeTicks } of skill.strikes) {
    const share = (ticks - Number(windupTicks)) / Number(activeTicks);
    if (delivery.case !== "swing" || !delivery.value.hitboxes.includes(hitbox)) continue;
    const { keyframes } = delivery.value;
    const next = keyframes.find((key) => key.share > share) ?? keyframes.at(-1);
    const last = keyframes.filter((key) => key.share <= share).at(-1) ?? next;
    if (share < 0 || share > 1 || !next || !last) continue;
    const part = next === last ? 0 : (share - last.share) / (next.share - last.share);
    const [from, to] = [poseOf(last.pose), poseOf(next.pose)];
    const mix = (axis: keyof Pose): number => from[axis] + (to[axis] - from[axis]) * part;
    return { x: mix("x"), y: mix("y"), z: mix("z"), yaw: mix("yaw") };
  }
  return undefined;
}
