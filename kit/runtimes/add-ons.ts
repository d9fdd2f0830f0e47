import { SCOPE } from './packages.ts'

/** Official packages that DSH 0.1 does not ship, and that the kit installs beside it. */
export const ADD_ONS: string[] = [
  'dsh-acp',
  'dsh-hook-protocol',
  'dsh-hooks-claude-code',
  'dsh-hooks-codex',
  'dsh-sdk-client',
  'dsh-sdk-jsonrpc-server',
  'dsh-sdk-protocol',
  'dsh-webhook',
  'dsh-webhook-github',
].map((name) => SCOPE + name)
