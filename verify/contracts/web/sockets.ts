import { until } from 'dsh-kit'
import type { Client } from './client.ts'

/** A frame of any stream. */
export type Frame = Record<string, unknown> & { type: string }

/** The frames that a WebSocket of the server has sent so far. */
export class Feed {
  readonly frames: Frame[] = []
  readonly #socket: WebSocket

  constructor(socket: WebSocket) {
    this.#socket = socket
    socket.addEventListener('message', ({ data }) => {
      const message = JSON.parse(data)
      this.frames.push(message.value ?? (message.payload ? { ...message.payload, rpcId: message.rpcId } : message))
    })
  }

  send(message: object): void {
    this.#socket.send(JSON.stringify(message))
  }

  /** Waits for the first frame that fits. */
  first<Found = Frame>(what: string, fits: (frame: Frame) => unknown = () => true): Promise<Found> {
    return until(what, () => this.frames.find(fits)) as Promise<Found>
  }

  close(): void {
    this.#socket.close()
  }
}

/** `undefined` if the server has no such socket, or refuses it. */
export async function connect(client: Client, name: string, cookie?: string): Promise<Feed | undefined> {
  const headers = { cookie: cookie ?? (await client.signIn()) }
  const socket = new WebSocket(`${client.web.url.replace('http', 'ws')}/api/${name}`, { headers })
  const feed = new Feed(socket)
  await until(`the socket ${name}`, () => socket.readyState !== WebSocket.CONNECTING)
  return socket.readyState === WebSocket.OPEN ? feed : undefined
}

/** Opens a stream and waits for its first frame. A server with no streams has the socket `broadcast` in its place. */
export async function follow(client: Client, endpoint: string, args: object = {}, broadcast = ''): Promise<Feed> {
  const feed = await connect(client, 'remote.mux')
  if (feed) return openOn(feed, endpoint, args)
  const older = await connect(client, broadcast)
  if (!older) throw new Error(`This DSH has no stream for ${endpoint} that the catalogue knows.`)
  return older
}

export async function openOn(feed: Feed, endpoint: string, args: object = {}): Promise<Feed> {
  feed.send({ type: 'open', streamId: 'only', endpoint, payload: { args } })
  await feed.first(`the start of ${endpoint}`)
  return feed
}

/** Runs the work, and then closes the feed. */
export async function during<Value>(opening: Promise<Feed>, work: (feed: Feed) => Promise<Value>): Promise<Value> {
  const feed = await opening
  try {
    return await work(feed)
  } finally {
    feed.close()
  }
}
