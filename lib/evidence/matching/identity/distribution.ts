import type { Distribution } from '@/lib/evidence/model/claim'
import { isSystemPackage, type Purl } from './package'

/** A distribution's own build, which can hold a fix under the old upstream number. */
export interface Build {
  /** `null` when only the packaging is known. */
  distribution: Distribution | null
  /** The inventory names the distribution. A tag such as `el9` is also used by third parties. */
  isStated: boolean
  /** The whole package version, or `null` when only the upstream part is given. */
  version: string | null
  upstream: string
}

const SPELLINGS = new Map(
  Object.entries({
    rhel: 'redhat',
    'red hat': 'redhat',
    'rocky linux': 'rocky',
    alma: 'almalinux',
    sles: 'suse',
  }),
)
const CODE_NAMES = new Map(
  Object.entries({
    buster: '10',
    bullseye: '11',
    bookworm: '12',
    trixie: '13',
    bionic: '18.04',
    focal: '20.04',
    jammy: '22.04',
    noble: '24.04',
  }),
)
const TAG =
  /ubuntu|debian|centos|red ?hat|rhel|[+~.]deb\d|dfsg|[.+](el|fc|amzn|ky|oe|uel|an|al|tl)\d|-\d+-(generic|amd64|aws|azure)|^\d:\d/i

export function distributionName(written: string): string {
  return SPELLINGS.get(written.toLowerCase()) ?? written.toLowerCase()
}

/** As many numbers as make one release of this distribution. */
export function releaseIn(name: string, text: string): string | null {
  const numbers = /\d+(\.\d+)?/.exec(text)?.[0]
  if (numbers === undefined) return CODE_NAMES.get(text.replace(/.*-/, '')) ?? null
  return ['redhat', 'debian', 'rocky', 'almalinux', 'centos'].includes(name)
    ? numbers.replace(/\..*/, '')
    : numbers
}

export function buildOf(version: string, purl: Purl | null): Build | null {
  const isPackaged = isSystemPackage(purl?.ecosystem)
  if (!isPackaged && !TAG.test(version)) return null
  const [, release, minor] = /[.+]el(\d+)(?:[_.](\d+))?/.exec(version) ?? []
  const debian = /[+~.]deb(\d+)u/.exec(version)?.[1]
  const tagged = release ? { name: 'redhat', release } : debian ? { name: 'debian', release: debian } : null
  const name = isPackaged && purl?.namespace ? distributionName(purl.namespace) : null
  const stated = name
    ? { name, release: releaseIn(name, purl?.qualifiers.distro ?? '') ?? tagged?.release ?? null }
    : null
  const distribution = stated ?? tagged
  const epoch = purl?.qualifiers.epoch && !version.includes(':') ? `${purl.qualifiers.epoch}:` : ''
  const isWhole = /^\S+-\S+$/.test(version) || (purl?.ecosystem === 'deb' && purl.version === version)
  return {
    distribution: distribution && (minor ? { ...distribution, stream: `${release}.${minor}` } : distribution),
    isStated: stated !== null,
    version: isWhole ? epoch + version.replace(/\.(x86_64|aarch64|noarch|i686)$/, '') : null,
    upstream: upstreamOf(version),
  }
}

/** An rpm of a pre-release or a snapshot has the coming version, and says so in its release: 2.0-0.3.rc1.el9. */
const EARLY_RPM = /-0(?:\.\d+)*\.(?:((?:alpha|beta|pre|rc)\d*)|\d*(?:git|svn|cvs|hg)).*/i

export function upstreamOf(version: string): string {
  return version
    .replace(EARLY_RPM, (_, step = 'alpha') => `~${step}`)
    .replace(/^\d+:|^.*really/, '')
    .replace(/[ (].*|-r?\d.*|[+~.](dfsg|ds|deb).*/g, '')
    .replace('_p', 'p')
}
