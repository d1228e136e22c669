import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { CODE_LIMITS } from './limits'

export function memoryLimit(bytes: number): AppError {
  const size = formatBytes(bytes)
  return new AppError('code-memory-limit', {
    en: `The code needs more memory than the limit of ${size}.`,
    zh: `代码所需内存超过 ${size} 的上限。`,
  })
}

export function recursionLimit(limit: Phrase): AppError {
  return new AppError('code-recursion-limit', {
    en: `The code's calls nest deeper than the limit of ${limit.en}.`,
    zh: `代码的调用嵌套过深，超过 ${limit.zh}的上限。`,
  })
}

export function processLimit(): AppError {
  return new AppError('code-process-limit', {
    en: `The code reached the limit of ${CODE_LIMITS.pythonTasks} processes and threads.`,
    zh: `代码达到了 ${CODE_LIMITS.pythonTasks} 个进程和线程的上限。`,
  })
}

export function folderLimit(bytes: number): AppError {
  const [size, files] = [formatBytes(bytes), CODE_LIMITS.folderEntries.toLocaleString('en')]
  return new AppError('code-folder-limit', {
    en: `The workflow's folder is past the limit of ${size} or ${files} files. Delete some, or ask an admin to raise the size in Settings → Code.`,
    zh: `工作流目录超过 ${size} 或 ${files} 个文件的上限。请删除部分文件，或请管理员在“设置 → 代码”中调高容量。`,
  })
}

export function printLimit(): AppError {
  const size = formatBytes(CODE_LIMITS.printBytes)
  return new AppError('code-print-limit', {
    en: `The code printed more than the limit of ${size}.`,
    zh: `代码打印的内容超过 ${size} 的上限。`,
  })
}

export function callLimit(): AppError {
  const count = CODE_LIMITS.hostCalls.toLocaleString('en')
  return new AppError('code-call-limit', {
    en: `The code called tools and models more than the limit of ${count} times.`,
    zh: `代码调用工具和模型的次数超过 ${count} 次的上限。`,
  })
}

export function sizeLimit(): AppError {
  const size = formatBytes(LIMITS.stepOutputBytes)
  return new AppError('code-size-limit', {
    en: `The code's outputs, or a call's arguments or result, are larger than the limit of ${size}.`,
    zh: `代码的输出或某次调用的参数、结果超过 ${size} 的上限。`,
  })
}

export function depthLimit(): AppError {
  return new AppError('code-depth-limit', {
    en: `A value contains itself, or is nested deeper than the limit of ${CODE_LIMITS.valueLevels} levels.`,
    zh: `某个值包含其自身，或嵌套超过 ${CODE_LIMITS.valueLevels} 层的上限。`,
  })
}

export function brokenChannel(): AppError {
  return new AppError('code-crashed', {
    en: 'The code wrote something unreadable to its channel to the server.',
    zh: '代码向与服务器通信的通道写入了无法解析的内容。',
  })
}

export function crashed(ending: string): AppError {
  return new AppError('code-crashed', {
    en: `The code's process ended without a result (${ending}). It may have crashed, overflowed its stack or been killed for lack of memory.`,
    zh: `代码进程未给出结果即已结束（${ending}）。可能是崩溃、栈溢出，或因内存不足被终止。`,
  })
}

export function atLine(error: AppError, line: number | null | undefined): AppError {
  if (!line) return error
  const phrase = { en: `Line ${line}: ${error.phrase.en}`, zh: `第 ${line} 行：${error.phrase.zh}` }
  return new AppError(error.code, phrase, { kind: error.kind, details: { ...error.details, line } })
}
