import type { Section } from '../../harness/surface/surface.ts'

interface Names {
  title: string
  /** What one thing of the section is, and what a part of it is. */
  nouns: [whole: string, part: string]
  /** How code writes the thing's name. */
  write?(name: string): string
}

const OBJECTS: Record<string, string> = {
  Context: 'ctx',
  ToolRunContext: 'exec',
  Agent: 'agent',
  Inbox: 'agent.inbox',
  Session: 'session',
  SessionHeader: 'session.header',
}

export const SECTION_NAMES: Record<Section, Names> = {
  profiles: { title: 'Stock profiles', nouns: ['profile', ''] },
  gate: { title: 'Version gate', nouns: ['range', ''] },
  services: { title: 'Services', nouns: ['service', 'member'], write: (name) => `ctx.${name}` },
  objects: {
    title: 'Objects that plugins are handed',
    nouns: ['object', 'member'],
    write: (name) => OBJECTS[name] ?? name,
  },
  types: { title: 'Options and results', nouns: ['type', 'field'] },
  events: { title: 'Events', nouns: ['event', 'field'] },
  sessionEvents: { title: 'Session events', nouns: ['session event', 'field'] },
  variables: { title: 'Prompt variables', nouns: ['prompt variable', ''], write: (name) => `{{${name}}}` },
  tools: { title: 'Stock tools', nouns: ['tool', 'parameter'] },
  rows: { title: 'Rows, and what the bundles set', nouns: ['row', 'setting'] },
  configs: { title: 'Config schemas and defaults', nouns: ['config of', 'key'] },
  packages: { title: 'Packages and exports', nouns: ['module', 'export'] },
  flags: { title: 'Command-line flags', nouns: ['command', 'flag'] },
  methods: { title: 'API methods', nouns: ['API method', 'argument'] },
  pageServices: { title: 'Services in the page', nouns: ['page service', 'member'], write: (name) => `ctx.${name}` },
  pageEvents: { title: 'Events in the page', nouns: ['page event', 'field'] },
  pageModules: { title: 'Modules in the page', nouns: ['page module', 'export'] },
  slots: { title: 'Slots', nouns: ['slot', 'prop'] },
}
