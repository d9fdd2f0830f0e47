// Turns what went wrong in a DSH process into a cause and a cure. Each function gives nothing where nothing is wrong.
export { diagnoseBoot, diagnoseFailedWait } from './boot.ts'
export { type Diagnosis, explain } from './diagnosis.ts'
export { diagnoseAids, diagnoseEnding, diagnoseProcessError } from './ending.ts'
export { PLUGIN_WATCH } from './sightings.ts'
export { diagnoseCall, diagnoseRefusedTools } from './tools.ts'
export { diagnoseReopen, diagnoseRequests, diagnoseTurn } from './turn.ts'
