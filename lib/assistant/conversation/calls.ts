import type { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError, hasCode, isAppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { describeIssue } from '@/lib/base/parse-with'
import type { Fault } from '@/lib/base/schemas'
import { parseStrictJson } from '@/lib/base/strict-json'
import { invalidArguments } from '@/lib/engine/plugins/tool'
import { log } from '@/lib/platform/config/log'
import type { ToolCall } from '@/lib/platform/models/types'
import type { ReplyEntry, ResultEntry } from './entries'
import { fence } from './fence'

export const CAPS = { steps: 25, callsInReply: 20, sameFailure: 3 } as const

const SHOWN_END = 60

/** Refuses every call of a reply that was cut off: a whole one may only make sense with the lost rest. */
export function requireWholeReply({ calls, cutOff }: ReplyEntry, index: number): void {
  const [call, last] = [calls[index], calls.at(-1)]
  if (!call || !last) return
  const place = { en: `call ${index + 1} of ${calls.length}`, zh: `第 ${index + 1}/${calls.length} 个调用` }
  if (cutOff) {
    const [at, end] = [last.argumentsText.length, last.argumentsText.slice(-SHOWN_END).toWellFormed()]
    throw new AppError('call-cut-off', {
      en: `“${call.name}” (${place.en}) did not run: the reply was cut off at the model’s output limit, at character ${at} of the arguments of “${last.name}”, after: ${end}\nNo call of that reply ran. Use smaller calls.`,
      zh: `“${call.name}”（${place.zh}）未执行：回复达到模型的输出上限，在“${last.name}”参数的第 ${at} 个字符处被截断，末尾为：${end}\n该回复中的调用均未执行，应拆成更小的调用。`,
    })
  }
  if (calls.length <= CAPS.callsInReply) return
  throw new AppError('too-many-calls', {
    en: `“${call.name}” (${place.en}) did not run: a reply may hold at most ${CAPS.callsInReply} calls.`,
    zh: `“${call.name}”（${place.zh}）未执行：一次回复最多包含 ${CAPS.callsInReply} 个调用。`,
  })
}

export function readArguments({ name, argumentsText }: ToolCall): JsonObject {
  // A stream carries no text at all for a call without arguments.
  if (argumentsText === '') return {}
  let cause = { en: `The input of “${name}” is not a JSON object`, zh: `“${name}”的参数不是 JSON 对象` }
  try {
    const value = parseStrictJson(argumentsText, `“${name}”`)
    if (isObject(value)) return value
  } catch (error) {
    if (!isAppError(error)) throw error
    cause = { en: `The input of ${error.phrase.en}`, zh: `调用参数有误：${error.phrase.zh}` }
  }
  throw new AppError('call-unreadable', {
    en: `${cause.en.replace(/\.$/, '')}. The call did not run.`,
    zh: `${cause.zh.replace(/。$/, '')}。该调用未执行。`,
  })
}

export function argumentsOf<Schema extends z.ZodType>(
  tool: string,
  schema: Schema,
  args: unknown,
): z.output<Schema> {
  const { success, data, error } = schema.safeParse(args)
  if (success) return data
  throw invalidArguments(tool, error.issues.map(describeIssue).join('; '))
}

export function unknownTool(name: string, known: string[]): AppError {
  return new AppError('unknown-tool', {
    en: `There is no tool “${name}”. These exist: ${known.join(', ')}.`,
    zh: `工具“${name}”不存在。可用的工具：${known.join('、')}。`,
  })
}

export function faultOf(error: unknown): Fault {
  if (isAppError(error)) return { code: error.code, message: error.phrase }
  log.error('The assistant failed', { error })
  const message = {
    en: 'Something went wrong on the server. Its log has the cause.',
    zh: '服务器出错，原因见服务器日志。',
  }
  return { code: 'internal' satisfies ErrorCode, message }
}

/** Fenced too, since an error may quote a record or an outside server. */
export function failedResult(
  call: ToolCall,
  fault: Fault,
  detail = fence(call.name, fault.message.en),
): ResultEntry {
  return { kind: 'result', call, fault, text: `Failed (${fault.code}):\n${detail}` }
}

/** A call that breaks off somewhere else each time has still failed in the same way. */
export function samenessOf({ call, fault }: ResultEntry): string | null {
  if (!fault) return null
  if (hasCode(fault, 'call-cut-off', 'too-many-calls')) return fault.code
  return [call.name, fault.code, hasCode(fault, 'call-unreadable') ? '' : fault.message.en].join(' ')
}
