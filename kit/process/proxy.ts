const LOOPBACK = '127.0.0.1'

/** With NODE_USE_ENV_PROXY, Node would send the kit's own requests for a DSH on loopback to the user's proxy. */
export function keepLoopbackFromProxy(): void {
  const { env } = process
  const exempt = (env.no_proxy ?? env.NO_PROXY ?? '').split(/[,\s]+/).filter(Boolean)
  const isProxied = Boolean(env.http_proxy ?? env.HTTP_PROXY) && !exempt.includes('*')
  if (isProxied && !exempt.includes(LOOPBACK)) env.no_proxy = [...exempt, LOOPBACK].join(',')
}
