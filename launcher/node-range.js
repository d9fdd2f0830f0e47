/** DSH's own range: ^22.19 or 24 and later. */
export function nodeIsModern() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}
