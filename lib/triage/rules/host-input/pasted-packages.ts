import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { badCell, linePlace } from '@/lib/base/tables/cells'
import { PACKAGE_TYPES } from '@/lib/evidence/matching/listed/package-lines'
import { isPackageList, readPackageList } from '@/lib/evidence/matching/listed/package-list'
import { countHostHeadings } from './find-table'
import type { HostInput } from './host-row'

const name = z.string().min(1).max(1_000)
const packagesSchema = z.array(
  z.object({ product: name, version: name.nullable(), type: z.enum(PACKAGE_TYPES).optional() }),
)

export function listsPackages(text: string): boolean {
  return isPackageList(text, countHostHeadings)
}

/** A row for each host, which has its packages. One list that names no host is that of `evidentHost`. */
export function readPastedPackages(
  text: string,
  evidentHost?: string,
): { hosts: HostInput[]; ignoredLines: number[] } {
  const list = readPackageList(text)
  const [cut] = list.cut
  if (cut !== undefined) {
    throw badCell('invalid-hosts', linePlace(cut), {
      en: 'the terminal has cut this package’s name or version. Paste what dpkg -l | cat prints.',
      zh: '该软件包的名称或版本被终端截断。请粘贴 dpkg -l | cat 的输出。',
    })
  }
  const hosts = list.hosts.map(({ host: named, ip, line, packages }): HostInput => {
    const host = named ?? (list.hosts.length === 1 && evidentHost)
    if (!host) {
      throw badCell('missing-host', linePlace(line), {
        en: 'this is a list of packages that names no host. Put the host’s name or IP address on a line above it, or tick that host alone.',
        zh: '这是软件包清单，但未注明主机。请在清单上方单独一行写明主机名或 IP 地址，或只勾选该主机。',
      })
    }
    const listed = packages.map(({ line: _, ...each }) => each)
    return { host, ...(ip && { ip }), ...(listed.length > 0 && { packages: listed }) }
  })
  checkPackageCount(hosts)
  return { hosts, ignoredLines: list.unread }
}

/** Of a row that comes back as an object. */
export function readListedMembers(
  packages: unknown,
  purl: unknown,
  place: Phrase,
): Pick<HostInput, 'packages' | 'purl'> {
  const named = typeof purl === 'string' && /^pkg:\w+\/[^/@]{1,300}$/.test(purl) ? { purl } : {}
  if (packages === undefined || packages === null) return named
  const { data } = packagesSchema.safeParse(packages)
  if (data) return { packages: data }
  throw badCell('invalid-hosts', place, {
    en: `"packages" must be a list of objects, each with a "product" and a "version".`,
    zh: `“packages”须为对象列表，每项包含“product”和“version”。`,
  })
}

export function checkPackageCount(hosts: HostInput[]): void {
  if (hosts.reduce((sum, { packages = [] }) => sum + packages.length, 0) <= LIMITS.pastedPackages) return
  const limit = LIMITS.pastedPackages.toLocaleString('en')
  throw new AppError('invalid-hosts', {
    en: `Up to ${limit} packages can be pasted at once. Import a longer list under Assets.`,
    zh: `一次最多粘贴 ${limit} 个软件包。更长的清单请在“资产”中导入。`,
  })
}
