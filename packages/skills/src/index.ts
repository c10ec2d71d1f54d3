export { installSkill, removeSkill, skillIn } from "./skill.ts";
