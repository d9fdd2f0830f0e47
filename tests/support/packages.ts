/** The files of a plugin package in `folder`, with a bundle patch of one row, and a browser half if `client.js` is given. */
export function pluginPackage(name, files, { manifest = {}, folder = name } = {}) {
  const hasClient = 'client.js' in files
  const all = {
    'package.json': {
      name,
      version: '1.0.0',
      type: 'module',
      exports: {
        '.': './index.js',
        ...(hasClient && { './client': './client.js' }),
        './package.json': './package.json',
      },
      dsh: { bundle: { patch: './cordis.patch.yml' }, ...(hasClient && { client: { platform: 'web', inject: [] } }) },
      ...manifest,
    },
    'cordis.patch.yml': `- insert: [{ id: ${name.replace(/^.*\/|^dsh-/, '')}, name: '${name}' }]\n`,
    'index.js': 'export function apply() {}\n',
    ...files,
  }
  return Object.fromEntries(Object.entries(all).map(([file, content]) => [`${folder}/${file}`, content]))
}

/** A `client.js` whose factory has these lines, the first of them on line 2. */
export function browserHalf(id, ...lines) {
  return [`window.__ModuleLoader__.load({ id: '${id}', factory(require) {`, ...lines, '} })', ''].join('\n')
}
