// Run in, findings out. Each function gives nothing where nothing is wrong.
export { diagnoseBoot, diagnoseDisplaced, diagnoseFailedWait, unexplainedEnd } from './boot.ts'
export { diagnoseAids, diagnoseEnding, diagnoseProcessError } from './ending.ts'
export type { Finding } from './finding.ts'
export { diagnoseLogged, diagnoseSwallowed } from './incidents.ts'
export { diagnosePage } from './page.ts'
export { diagnoseCall, diagnoseRefusedTools } from './tools.ts'
export { diagnoseReopen, diagnoseRequests, diagnoseTurn } from './turn.ts'
