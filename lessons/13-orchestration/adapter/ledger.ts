// What must outlive the process: agents, links, outcomes and idempotency keys. Every call is synchronous.
import { DatabaseSync } from 'node:sqlite'
import { type AgentRecord, type Link, type Outcome, Refusal } from './orchestrator.ts'

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS agents (agentId TEXT PRIMARY KEY, sessionId TEXT NOT NULL UNIQUE, parentId TEXT);
  CREATE TABLE IF NOT EXISTS oneShots (agentId TEXT PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS links (kind TEXT NOT NULL, "from" TEXT NOT NULL, "to" TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS outcomes (sessionId TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS claims (key TEXT PRIMARY KEY, request TEXT NOT NULL, agentId TEXT);`

export interface Claim {
  /** The request that first used the key, as text. */
  request: string
  /** `null` until the child has started. */
  agentId: string | null
}

export class Ledger {
  readonly #db: DatabaseSync

  constructor(file: string) {
    try {
      this.#db = new DatabaseSync(file)
      // The lock lasts as long as the process: two of them must not drive the same sessions.
      this.#db.exec(`PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ${SCHEMA} COMMIT;`)
    } catch (error) {
      throw new Refusal(
        'bad_setting',
        `${file}: ${(error as Error).message}. A tenant's state serves one process at a time.`,
      )
    }
  }

  addAgent({ agentId, sessionId, parentId }: AgentRecord): void {
    this.#sql('INSERT INTO agents VALUES (?, ?, ?)', agentId, sessionId, parentId)
  }

  agent(agentId: string): AgentRecord | undefined {
    return this.#sql<AgentRecord>('SELECT * FROM agents WHERE agentId = ?', agentId)[0]
  }

  agentOfSession(sessionId: string): AgentRecord | undefined {
    return this.#sql<AgentRecord>('SELECT * FROM agents WHERE sessionId = ?', sessionId)[0]
  }

  agents(): AgentRecord[] {
    return this.#sql('SELECT * FROM agents ORDER BY rowid')
  }

  /** DSH would wake any child. That a one-shot child takes no message is the adapter's own rule. */
  markOneShot(agentId: string): void {
    this.#sql('INSERT INTO oneShots VALUES (?)', agentId)
  }

  isOneShot(agentId: string): boolean {
    return this.#sql('SELECT 1 FROM oneShots WHERE agentId = ?', agentId).length > 0
  }

  addLink({ kind, from, to }: Link): void {
    this.#sql('INSERT INTO links VALUES (?, ?, ?)', kind, from, to)
  }

  links(): Link[] {
    return this.#sql('SELECT * FROM links ORDER BY rowid')
  }

  setOutcome(sessionId: string, outcome: Outcome): void {
    this.#sql('REPLACE INTO outcomes VALUES (?, ?)', sessionId, JSON.stringify(outcome))
  }

  outcome(sessionId: string): Outcome | undefined {
    const [row] = this.#sql<{ json: string }>('SELECT json FROM outcomes WHERE sessionId = ?', sessionId)
    return row && JSON.parse(row.json)
  }

  claim(key: string): Claim | undefined {
    return this.#sql<Claim>('SELECT request, agentId FROM claims WHERE key = ?', key)[0]
  }

  setClaim(key: string, { request, agentId }: Claim): void {
    this.#sql('REPLACE INTO claims VALUES (?, ?, ?)', key, request, agentId)
  }

  dropClaim(key: string): void {
    this.#sql('DELETE FROM claims WHERE key = ?', key)
  }

  #sql<Row>(statement: string, ...values: (string | null)[]): Row[] {
    return this.#db.prepare(statement).all(...values) as Row[]
  }
}
