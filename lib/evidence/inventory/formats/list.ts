import type { Format } from '../model'
import { cyclonedx } from './cyclonedx'
import type { FormatReader } from './format'
import { grype } from './grype'
import { nessus } from './nessus'
import { nmap } from './nmap'
import { openvas } from './openvas'
import { spdx } from './spdx'
import { trivy } from './trivy'

/** Tried in this order. A CSV or xlsx file is what is left. */
const READERS: Record<Exclude<Format, 'csv' | 'xlsx'>, FormatReader> = {
  cyclonedx,
  spdx,
  grype,
  trivy,
  nessus,
  openvas,
  nmap,
}

export function findReader(
  recognises: (reader: FormatReader) => boolean | undefined,
): ({ format: Format } & FormatReader) | undefined {
  const found = Object.entries(READERS).find(([, reader]) => recognises(reader))
  return found && { format: found[0] as Format, ...found[1] }
}
