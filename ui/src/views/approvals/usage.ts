// How often and when an approval has been used.

import type { UsedGrant } from "../../api/generated";
import { moment } from "../../window/text";

export function usage({ uses, last_used }: Pick<UsedGrant, "uses" | "last_used">): string {
  if (!last_used) return "No use recorded.";
  const last = moment(Date.parse(last_used));
  if (uses === 1) return `Used once, on ${last}.`;
  return `Used ${uses === 2 ? "twice" : `${uses.toLocaleString("en")} times`}, last on ${last}.`;
}
