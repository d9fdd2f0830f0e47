// Workspaces, as the web API has them.
import { mkdirSync } from 'node:fs'
import type { Client } from './client.ts'
import { connect, during, openOn } from './sockets.ts'

export interface Workspace {
  workspaceId: string
  path: string
  title: string
  sessionIds: string[]
}

export interface Sidebar {
  items: Workspace[]
  archivedSessionIds: string[]
  pinnedSessionIds?: string[]
}

/** Makes a folder below the trial's own, and adds it. */
export async function addWorkspace(client: Client, name: string): Promise<Workspace> {
  const path = `${client.folder}/${name}`
  mkdirSync(path, { recursive: true })
  return (await client.request<{ workspace: Workspace }>('workspace/create', { path })).workspace
}

export async function sidebarOf(client: Client): Promise<Sidebar> {
  const feed = await connect(client, 'remote.mux')
  if (!feed) return client.ask(['workspace.list'])
  return during(openOn(feed, 'workspace/follow'), async ({ frames }) => frames[0]?.value as Sidebar)
}

/** The trial's own workspaces, in the sidebar's order. */
export async function workspacesOf(client: Client): Promise<Workspace[]> {
  return (await sidebarOf(client)).items.filter(({ path }) => path.startsWith(`${client.folder}/`))
}

/** The trial's own sessions among these, by the names given to `neighbour`. */
export function namesOf({ sessionId }: Client, ids: string[] = []): string {
  return ids.flatMap((id) => (id.startsWith(`${sessionId}-`) ? id.slice(sessionId.length + 1) : [])).join(' ')
}
