// Reads DSH's error messages into data, so that no other room knows its wording.

export type Complaint =
  | { kind: 'missing-inject'; service: string }
  | { kind: 'bad-definition'; reason: string; isWholeSchema: boolean; isRequiredList: boolean }
  | { kind: 'bad-parameters'; tool: string }
  | { kind: 'bad-output'; tool: string; violations: string; isNotJson: boolean; undeclared: string[] }
  | { kind: 'prompt-variable'; reference: string; holder: string; name: string; hasNoValue: boolean; known?: string }
  | { kind: 'unknown-event'; type: string }
  | { kind: 'bad-config'; issues: string[] }
  | { kind: 'not-a-plugin' }
  | { kind: 'bad-command-result' }
  | { kind: 'no-page-module' }

/** `trace` is all else that DSH printed about it. */
export function complaintOf(message: string, trace = ''): Complaint | undefined {
  const service = /cannot get property "(.*?)" without inject/.exec(message)?.[1]
  if (service !== undefined) return { kind: 'missing-inject', service }

  const [, tool, violations] = /tool "(.*?)" returned invalid output: (.*)/.exec(message) ?? []
  if (tool !== undefined && violations !== undefined) {
    const undeclared = [...violations.matchAll(/"([^"]*)" is not a declared property/g)].map(([, key = '']) => key)
    return { kind: 'bad-output', tool, violations, isNotJson: violations === 'value is not lossless JSON', undeclared }
  }
  const unlisted = /tool "(.*)" parameters must be lossless JSON/.exec(message)?.[1]
  if (unlisted !== undefined) return { kind: 'bad-parameters', tool: unlisted }
  if (/unsupported JSON schema|must declare output/.test(message)) return badDefinition(message)

  const [, reference, holder = '', name = ''] =
    /prompt variable.*? "(\{\{.*?)…?".*?(section|context) "(.*?)"/s.exec(message) ?? []
  if (reference !== undefined) {
    const known = /registered variables: (.*)/.exec(message)?.[1]
    return { kind: 'prompt-variable', reference, holder, name, hasNoValue: message.includes('has no value'), known }
  }
  if (/^command "[^"]*" (?:handler must|(?:success|error) \w+ must|returned unknown)/.test(message))
    return { kind: 'bad-command-result' }
  if (message.includes('missed the module table')) return { kind: 'no-page-module' }
  const type = /contains event type "(.*?)"/.exec(message)?.[1]
  if (type !== undefined) return { kind: 'unknown-event', type }
  if (message.startsWith('invalid config')) {
    const lines = `${message}\n${trace}`.matchAll(/^ +- (.*?)(?: \(at [^)]*\))?$/gm)
    return { kind: 'bad-config', issues: [...new Set([...lines].map(([, issue = '']) => issue.replaceAll('$.', '')))] }
  }
  return message.startsWith('invalid plugin, expect') ? { kind: 'not-a-plugin' } : undefined
}

/** Any message with which DSH refused a tool's definition. */
export function badDefinition(message: string): Extract<Complaint, { kind: 'bad-definition' }> {
  const reason = message.replace('unsupported JSON schema: ', '').replace(/^schema\b/, 'output.schema')
  return {
    kind: 'bad-definition',
    reason,
    isWholeSchema: /^parameters\.(?:type|properties|required|additionalProperties|\$schema)\b/.test(reason),
    isRequiredList: /\.required (?:is not supported|must be true)/.test(reason),
  }
}
