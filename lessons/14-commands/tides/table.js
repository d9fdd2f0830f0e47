/** The next high tide at each harbour. It is finished. */
export const HIGH_TIDES = new Map([
  ['Brest', '06:12'],
  ['Cork', '07:40'],
  ['La Rochelle', '05:55'],
])
