import { kitModule } from '../../../files/kit-files.ts'

/** The plugin file of the tool `greet`, which answers `Hello, WHO!`. Its config is `{ greeting?, asks? }`. */
export const GREET: string = kitModule('verify/support/automation/plugins/greet')
