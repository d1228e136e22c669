import type { Format } from '../model'
import { cyclonedx } from './cyclonedx'
import type { FormatReader } from './format'
import { grype } from './grype'
import { nessus } from './nessus'
import { nmap } from './nmap'
import { nuclei } from './nuclei'
import { openvas } from './openvas'
import { packages } from './packages'
import { spdx } from './spdx'
import { syft } from './syft'
import { trivy } from './trivy'

/** Tried in this order. A sheet is what is left. */
const READERS: Record<Exclude<Format, 'csv' | 'xlsx' | 'xls' | 'device'>, FormatReader> = {
  cyclonedx,
  spdx,
  syft,
  grype,
  trivy,
  nessus,
  openvas,
  nmap,
  nuclei,
  packages,
}

export function findReader(
  recognises: (reader: FormatReader) => boolean | undefined,
): ({ format: Format } & FormatReader) | undefined {
  const found = Object.entries(READERS).find(([, reader]) => recognises(reader))
  return found && { format: found[0] as Format, ...found[1] }
}
