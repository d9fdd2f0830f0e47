// For a DSH that gets no other code of the kit's. The settings are in this module's URL, so `--import` alone will do.
// A new URL is compiled anew, which is why the preload does not come this way.
import { mountAddOns } from './add-ons.ts'

// What DSH itself starts must not load this again.
if (process.env.NODE_OPTIONS?.includes(import.meta.url))
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS.replace(`--import=${import.meta.url}`, '').trim()

mountAddOns(JSON.parse(new URL(import.meta.url).searchParams.get('settings') ?? ''))
