// A Python index and an npm registry on loopback, with releases of a few hundred bytes.
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { execaSync } from 'execa'
import { zipSync } from 'fflate'
import { ADD_ONS } from '../../kit/runtimes/add-ons.ts'
import { ownCache, scratch } from './cli.ts'

const SYSTEM = { linux: 'manylinux_2_28', darwin: 'macosx_14_0' }[process.platform]
const ARCH = { x64: 'x86_64', arm64: process.platform === 'linux' ? 'aarch64' : 'arm64' }[process.arch]

export const wheelName = (version) => `deepseek_harness_runtime_bin-${version}-py3-none-${SYSTEM}_${ARCH}.whl`
export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex')

/** The files of a DSH that does nothing, with every add-on but those named. */
export function dshFiles(version, without = []) {
  const names = ADD_ONS.filter((name) => !without.some((part) => name.includes(part)))
  return {
    'node_modules/@deepseek-ai/dsh/package.json': { name: '@deepseek-ai/dsh', version },
    'node_modules/@deepseek-ai/dsh/lib/bin.js': '',
    ...Object.fromEntries(names.map((name) => [`node_modules/${name}/package.json`, { name, version }])),
  }
}

/** A wheel whose executable, like the real one, is a Node that names its inner files in `process.pkg`. */
export function wheelOf(inner) {
  const script = `#!/bin/sh\nexec '${process.execPath}' -e 'process.pkg = { entrypoint: "${inner.at('main.js')}" }'\n`
  const files = { 'dsh-runtime': Buffer.from(script), 'dsh-runtime-rg': Buffer.from('ripgrep') }
  return Buffer.from(zipSync({ deepseek_harness_runtime: { runtime: files } }))
}

/** Add to `wheels` and `publish` at any time. `intercept` may answer a request in the index's place. */
export async function startIndex({ tls, html = false } = {}) {
  const index = { wheels: {}, requests: [], intercept: () => false }
  const packages = {}
  const tarballs = {}
  function answer(request, response) {
    index.requests.push(request.url)
    if (index.intercept(request, response)) return
    const path = decodeURIComponent(request.url)
    const json = (value, type = 'application/json') =>
      response.setHeader('content-type', type).end(JSON.stringify(value))
    const files = Object.entries(index.wheels).map(([name, bytes]) => ({
      url: `../../files/${name}`,
      hashes: { sha256: sha256(bytes) },
    }))
    const file = index.wheels[path.replace('/files/', '')] ?? tarballs[path]
    if (file) response.end(file)
    else if (packages[path]) json(packages[path])
    else if (!path.startsWith('/simple/')) response.writeHead(404).end('{}')
    else if (!html) json({ files }, 'application/vnd.pypi.simple.v1+json')
    else response.end(files.map(({ url, hashes }) => `<a href="${url}#sha256=${hashes.sha256}">a wheel</a>`).join('\n'))
  }
  const server = (tls ? createSecureServer(tls, answer) : createServer(answer)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`

  function publish(manifest, files = {}) {
    const { name, version } = manifest
    using folder = scratch({ 'package/package.json': manifest })
    for (const [path, content] of Object.entries(files)) folder.write(`package/${path}`, content)
    const { stdout } = execaSync('tar', ['-czf', '-', 'package'], {
      cwd: folder.path,
      encoding: 'buffer',
      stripFinalNewline: false,
    })
    const path = `/npm/${name}/-/${version}.tgz`
    tarballs[path] = stdout
    const dist = { tarball: url + path, integrity: `sha512-${createHash('sha512').update(stdout).digest('base64')}` }
    packages[`/npm/${name}`] = {
      name,
      'dist-tags': { latest: version },
      time: { [version]: '2026-01-01T00:00:00.000Z' },
      versions: { [version]: { ...manifest, dist } },
    }
  }

  /** The options of a command that knows only this server, and keeps its cache in `folder`. */
  function settings(folder, env = {}) {
    const own = Object.entries(process.env).filter(([name]) => !/^(?:pip_|uv_|npm_|dsh_kit_dsh)|_proxy$/i.test(name))
    const ours = {
      ...ownCache(folder.at('cache')),
      PIP_CONFIG_FILE: '/dev/null',
      PIP_INDEX_URL: `${url}/simple`,
      npm_config_userconfig: folder.at('npmrc'),
      npm_config_registry: `${url}/npm/`,
      npm_config_cache: folder.at('npm'),
      npm_config_fetch_retries: '0',
    }
    return { cwd: folder.path, extendEnv: false, env: { ...Object.fromEntries(own), ...ours, ...env } }
  }

  function close() {
    server.closeAllConnections()
    server.close()
  }
  return Object.assign(index, { url, publish, settings, close, [Symbol.dispose]: close })
}
