import type { Phrase } from '@/lib/base/language'
import { pythonModulesMissing, pythonStatus } from '@/lib/platform/sandbox/status'
import type { Definition } from '@/lib/workflow/definition'
import {
  flocksDifferences,
  type ImportNote,
  importNote,
  pythonImports,
} from '@/lib/workflow/flocks-differences'
import { quoted } from '@/lib/workflow/validate/problem'
import { triggerNotes } from './trigger-notes'

/** Code that imports these for Windows alone would be told of them on every other system. */
const WINDOWS_MODULES = ['msvcrt', 'winreg', 'winsound']

/** What a file needs that is missing here, and what it will do differently than in Flocks. */
export async function importNotes(definition: Definition): Promise<ImportNote[]> {
  return [
    ...(await pythonNotes(definition)),
    ...(definition.formatVersion === undefined ? flocksDifferences(definition) : []),
    ...triggerNotes(definition).map(({ code, message }) => importNote(code, [], message)),
  ]
}

async function pythonNotes(definition: Definition): Promise<ImportNote[]> {
  const imports = pythonImports(definition)
  if (imports.size === 0) return []
  const { available, reason } = await pythonStatus()
  if (!available) return [importNote('python-unavailable', [...imports.keys()], reason as Phrase)]
  const roots = (modules: string[]): string[] => modules.map((name) => name.split('.')[0] as string)
  const wanted = new Set(
    roots([...imports.values()].flat()).filter((name) => !WINDOWS_MODULES.includes(name)),
  )
  const missing = await pythonModulesMissing([...wanted])
  if (missing === null) {
    return [
      importNote('python-modules-not-checked', [], {
        en: 'Whether this server’s Python has the modules that the code imports could not be checked.',
        zh: '未能检查本服务器的 Python 是否具备代码所导入的模块。',
      }),
    ]
  }
  if (missing.length === 0) return []
  const names = quoted(missing)
  const nodeIds = [...imports].flatMap(([id, modules]) =>
    roots(modules).some((name) => missing.includes(name)) ? id : [],
  )
  return [
    importNote('python-module-missing', nodeIds, {
      en: `This server’s Python lacks ${names.en}. An admin can choose an interpreter with more packages under Settings, Code.`,
      zh: `本服务器的 Python 缺少 ${names.zh}。管理员可在“设置 → 代码”中改用装有更多软件包的解释器。`,
    }),
  ]
}
