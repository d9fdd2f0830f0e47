import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('13-orchestration', {
  failsAt: ['capabilities/observed', 'lineage/fork', 'audit/tenant', 'once/repeated', 'control/refused'],
})

proveLesson('13-orchestration', {
  wrong: [
    {
      name: 'believes an interrupt that does not throw',
      edits: { 'adapter/capabilities.ts': ["(await child.finish()).stopReason === 'aborted'", 'true'] },
      failsAt: 'capabilities/observed',
      says: 'have no effect',
    },
    {
      name: "believes the fork provider's flag",
      edits: {
        'adapter/capabilities.ts': [
          /async fork\([^]*?\n {2}\},/,
          "async fork({ subagents }) { return subagents.getProvider('fork').inheritsParentContext },",
        ],
      },
      failsAt: 'capabilities/observed',
      says: 'fork',
    },
    {
      name: 'links a hand-off to the parent',
      edits: { 'adapter/lineage.ts': ['from: origin.handOffFrom', 'from: child.parentId'] },
      failsAt: 'lineage/handoff',
      says: 'not from the parent',
    },
    {
      name: 'stamps the tenant on commands only',
      edits: { 'adapter/audit.ts': ['tenantId, type', "...(type.startsWith('command') && { tenantId }), type"] },
      failsAt: 'audit/tenant',
      says: 'refusals and runs',
    },
    {
      name: 'redacts the shorter secret first',
      edits: { 'adapter/vault.ts': ['b.value.length - a.value.length', '0'] },
      failsAt: 'audit/answers',
      says: 'longest secret first',
    },
    {
      name: 'redacts the answers, and not the audit log',
      edits: { 'adapter/audit.ts': ['vault.redactDeep(details)', 'details'] },
      failsAt: 'audit/stored',
      says: 'redactDeep',
    },
    {
      name: 'claims the key after the start',
      edits: { 'adapter/once.ts': ['ledger.setClaim(key, { request, agentId: null })', ''] },
      failsAt: 'once/at-once',
      says: 'before the first `await`',
    },
    {
      name: "keeps a key's child in memory",
      edits: {
        'adapter/once.ts': [
          ['ledger.setClaim(key, { request, agentId })', ''],
          ['starting.delete(key)', ''],
        ],
      },
      failsAt: 'once/restart',
      says: 'dies with the process',
    },
    {
      name: "sends in the name of the grandchild's parent",
      edits: {
        'adapter/control.ts': [
          'sendMessage(lead,',
          'sendMessage(ctx.agents.get(ctx.agents.get(target.sessionId)?.session.header.parentSession) ?? lead,',
        ],
      },
      failsAt: 'control/refused',
      says: 'never borrow the real parent',
    },
    {
      name: "interrupts with a direct parent's authority",
      edits: {
        'adapter/control.ts': ["{ kind: 'ancestor', agent: lead }", "{ kind: 'user', parentSessionId: lead.id }"],
      },
      failsAt: 'control/reaches',
      says: 'ancestor',
    },
  ],
})
