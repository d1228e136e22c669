import type { Phrase } from '@/lib/base/language'
import { writeListedPurl } from '@/lib/evidence/matching/listed/package-lines'
import { isPackageList, readPackageList } from '@/lib/evidence/matching/listed/package-list'
import type { Listing } from '../listing'
import { countHeadings } from '../table/headings'
import type { FormatReader } from './format'

export const packages: FormatReader = {
  text: {
    recognises: (text) => isPackageList(text, countHeadings),
    read: readPackages,
  },
}

const ONLY_LISTED: Phrase = {
  en: 'Such a list has only what one package manager or folder holds. Software that was installed otherwise, or is packed inside a jar, may still be there.',
  zh: '此类清单只包含某个包管理器或目录中的内容。以其他方式安装或打包在 jar 内的软件仍可能存在。',
}
const NO_PACKAGE: Phrase = { en: 'The line names no package or jar.', zh: '该行不是软件包或 jar 文件。' }
const REMOVED: Phrase = {
  en: 'Packages that dpkg lists as removed or not installed are not matched.',
  zh: 'dpkg 标为已卸载或未安装的软件包，未参与比对。',
}
const CUT: Phrase = {
  en: 'The terminal may have cut the name or version, so the version counts as unknown. Run dpkg -l > list.txt instead.',
  zh: '名称或版本可能被终端截断，版本按未知处理。请改用 dpkg -l > list.txt 导出。',
}
const NO_HOST: Phrase = {
  en: 'The list names no host, so the file’s name stands in. Put the host’s name or address on the line above it.',
  zh: '清单未注明主机，已用文件名代替。请在清单上方一行写明主机名或 IP 地址。',
}

function readPackages(text: string, listing: Listing): void {
  const list = readPackageList(text)
  listing.warn(ONLY_LISTED)
  for (const { host, ip, line, packages } of list.hosts) {
    const target = { host: host ?? listing.label, ip }
    if (!host) listing.warn(NO_HOST)
    if (packages.length === 0) listing.add({ ...target, place: `#${line}` })
    for (const each of packages) {
      const { product, version } = each
      listing.merge({ ...target, product, version, purl: writeListedPurl(each), place: `#${each.line}` })
    }
  }
  for (const line of list.unread) listing.unread(NO_PACKAGE, `#${line}`)
  for (const line of list.removed) listing.note(REMOVED, `#${line}`)
  for (const line of list.cut) listing.note(CUT, `#${line}`)
}
