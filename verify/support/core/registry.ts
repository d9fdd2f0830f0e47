import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

/** Old enough for a package manager that holds back new releases. */
const PUBLISHED = '2020-01-01T00:00:00.000Z'
const USERS_ROUTE = /_proxy$|^p?npm_config_/i

/**
 * Serves one package on loopback, with the last version as `latest`.
 * `use` gets the environment that sends pnpm there, past the user's own registry and proxy.
 */
export async function withRegistry<Value>(
  name: string,
  tarballs: Record<string, Buffer>,
  use: (env: Record<string, string | undefined>) => Promise<Value>,
): Promise<Value> {
  const routes = new Map<string | undefined, string | Buffer>()
  const server = createServer(({ url }, response) =>
    response.writeHead(routes.has(url) ? 200 : 404).end(routes.get(url)),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

  const document = {
    name,
    'dist-tags': { latest: '' },
    versions: {} as Record<string, object>,
    time: {} as Record<string, string>,
  }
  for (const [version, bytes] of Object.entries(tarballs)) {
    const path = `/${name}/-/${name}-${version}.tgz`
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`
    routes.set(path, bytes)
    document.versions[version] = { name, version, dist: { tarball: origin + path, integrity } }
    document.time[version] = PUBLISHED
    document['dist-tags'].latest = version
  }
  routes.set(`/${name}`, JSON.stringify(document))

  const usersOwn = [
    ...Object.keys(process.env).filter((variable) => USERS_ROUTE.test(variable)),
    'npm_config_userconfig',
  ]
  try {
    return await use({
      ...Object.fromEntries(usersOwn.map((variable) => [variable, undefined])),
      pnpm_config_registry: origin,
      pnpm_config_update_notifier: 'false',
    })
  } finally {
    server.close()
    server.closeAllConnections()
  }
}
