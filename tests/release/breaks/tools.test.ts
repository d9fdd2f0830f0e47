import { testSlips } from '../../support/slips.ts'

const ON_BOTH = [
  ['agent/cancel', 'turns', 'dsh-agent-loop', 'if (!options.keepInbox) {', 'if (false) {'],
  ['tools/argument-types', 'faults', 'dsh-tools', 'frame.matches === 1', 'frame.matches >= 1'],
  ['tools/what-counts-as-repeat', 'newTask', 'dsh-repeat-tool-reminder', 'chains.delete(agent);', ';'],
  ['policy/approval-cancelled', 'decided', 'dsh-user-approval', 'resolve("cancelled");', 'resolve("rejected");'],
  ['questions/plan-needs-plain-approval', 'planning', 'dsh-plan-mode', ' || item.custom !== void 0', ''],
  ['goals/giving-up-takes-three-rounds', 'state', 'dsh-tool-goal', '.min(1).default(3)', '.min(1).default(2)'],
  ['skills/precedence', 'listed', 'dsh-skill-filesystem', 'USER_DSH_RANK = 400', 'USER_DSH_RANK = 40'],
  ['web/search-failures', 'elsewhere', 'dsh-web-search-deepseek', 'redirect: "error",', ''],
  ['workflows/children-are-confined', 'written', 'dsh-subagent', 'if (overrides.sandboxMode !== void 0)', 'if (false)'],
]

testSlips({
  '0.2.1-rc.2': [
    ...ON_BOTH,
    ['web/fetch-redirects', 'elsewhere', 'dsh-web-fetch-http', ' && a.port === b.port', ''],
    ['files/present-refusals', 'outcomes', 'dsh-tool-present', 'entry !== void 0 && entry.type !== "file"', 'false'],
    ['workflows/too-many-agents', 'refused', 'dsh-workflow-ptc', '.default(1e3)', '.default(1e4)'],
  ],
  '0.1.0-rc.8': [
    ...ON_BOTH,
    ['workflows/misuse', 'codes', 'dsh-workflow-worker-thread', '.default(4096)', '.default(4097)'],
    ['goals/trouble-stops-rounds', 'states', 'dsh-goal-round-driver', '.kind === "max-tokens"', '.kind === "none"'],
  ],
})
