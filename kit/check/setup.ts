import type { Launch } from '../harness/home/options.ts'
import type { InstalledPackage } from '../runtimes/packages.ts'
import type { Dsh } from '../testing/dsh.ts'
import type { Steps } from './steps.ts'

/** One plugin, ready to boot in a home of its own. */
export interface Setup {
  dsh: Dsh
  steps: Steps
  /** Loads the plugin, its companions and the user's patches. It names no profile. */
  launch: Launch
  /** Loads the companions alone. */
  without: Launch
  /** The profile that it was installed in. */
  profile: string
  /** False: the user named the profile. */
  mayUseWeb: boolean
  /** Absent for a lone file. */
  installed?: InstalledPackage
  /** Whether a place, or a row's module, is a companion's. */
  isCompanions(placeOrModule: string | undefined): boolean
  usesBrowser: boolean
}
