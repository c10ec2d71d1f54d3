export { type Amount, amountText, parseAmount } from "./budgets/amount.ts";
export {
  type BudgetChange,
  declareBudget,
  declareOwnBudget,
  dropBudget,
  findBudget,
  readBudgets,
  refuseUnpriced,
  setBudget,
} from "./budgets/set.ts";
export { addressOf, ownerOf, raiseCommand, type Standing, standingText, stopsWork } from "./budgets/standing.ts";
export { teamOf } from "./budgets/team-of.ts";
export type { OwnPrices } from "./costs/prices.ts";
export { type Grouping, readQuotas, readUsage, type UsageQuery, type UsageRow, withUsage } from "./costs/read.ts";
export { spendingOf } from "./costs/requests.ts";
export { dollarsText, estimateNote, figureText, type Spending, spendingText, totalOf } from "./costs/spending.ts";
export * from "./index.ts";
export { gatherReport } from "./report/gather.ts";
export { type Report, standingOfTask } from "./report/report.ts";
export { costText, delayItems, needLine, reportMarkdown, reportText, timeText } from "./report/wording.ts";
