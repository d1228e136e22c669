import type { Format } from '../model'
import type { FormatReader } from './format'
import { cyclonedx } from './cyclonedx'
import { spdx } from './spdx'
import { grype } from './grype'
import { trivy } from './trivy'
import { nessus } from './nessus'
import { openvas } from './openvas'
import { nmap } from './nmap'

/** Tried in this order. A CSV or xlsx file is what is left. */
const READERS: Record<Exclude<Format, 'csv' | 'xlsx'>, FormatReader> = { cyclonedx, spdx, grype, trivy, nessus, openvas, nmap }

export function findReader(
  recognises: (reader: FormatReader) => boolean | undefined,
): ({ format: Format } & FormatReader) | undefined {
  const found = Object.entries(READERS).find(([, reader]) => recognises(reader))
  return found && { format: found[0] as Format, ...found[1] }
}
