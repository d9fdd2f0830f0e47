// Run as a program, after a kit died without cleaning up.
import { clearRoot } from './sweep.ts'

const [, , root] = process.argv
if (root) clearRoot(root)
