import type { CodeOf } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import type { ModelInfo } from './types'

export type Endpoint = Pick<ModelInfo, 'model' | 'baseUrl'>
type Sized = Endpoint & Pick<ModelInfo, 'contextWindow'>

const SETTINGS = { en: 'Settings → Models', zh: '“设置 → 模型”' }

const count = (tokens: number): string => tokens.toLocaleString('en-US')
const hostOf = ({ baseUrl }: Endpoint): string => new URL(baseUrl).host

/** `said` is the provider's own wording, with the key masked. */
function unavailable(code: CodeOf<'unavailable'>, { en, zh }: Phrase, said = ''): AppError {
  return new AppError(code, {
    en: said ? `${en} It said: ${said}` : en,
    zh: said ? `${zh}服务方的说明：${said}` : zh,
  })
}

export function noModel(): AppError {
  return unavailable('no-model', {
    en: `This needs a model, but no model is set up. An admin can add one under ${SETTINGS.en}.`,
    zh: `此操作需要模型，但尚未配置任何模型。管理员可在${SETTINGS.zh}中添加。`,
  })
}

export function noSuchModel(wanted: string, names: string[]): AppError {
  return unavailable('no-model', {
    en: `The model “${wanted}” is not set up. These are: ${names.join(', ')}.`,
    zh: `模型“${wanted}”尚未配置。已配置的模型：${names.join('、')}。`,
  })
}

export function modelKeyRefused(model: Endpoint, status: number, said: string): AppError {
  const phrase = {
    en: `${hostOf(model)} refused the API key for ${model.model} (status ${status}). An admin can change it under ${SETTINGS.en}.`,
    zh: `${hostOf(model)} 拒绝了 ${model.model} 的 API 密钥（状态码 ${status}）。管理员可在${SETTINGS.zh}中修改。`,
  }
  return unavailable('model-key-refused', phrase, said)
}

export function modelUnreachable(model: Endpoint, cause: Phrase): AppError {
  return unavailable('model-unreachable', {
    en: `${model.model} could not be reached at ${hostOf(model)} (${cause.en}).`,
    zh: `无法连接 ${hostOf(model)} 上的 ${model.model}（${cause.zh}）。`,
  })
}

export function redirected(model: Endpoint, status: number): AppError {
  return unavailable('model-redirected', {
    en: `${hostOf(model)} answered with a redirect (status ${status}). It was not followed, since it would take the key and the prompt elsewhere. Correct the base URL.`,
    zh: `${hostOf(model)} 返回了重定向（状态码 ${status}）。为避免密钥和提示词被发往别处，未予跟随。请更正接口地址。`,
  })
}

export function modelRefused(model: Endpoint, status: number, said: string): AppError {
  const hint = status === 404
  const phrase = {
    en: `${hostOf(model)} answered the request for ${model.model} with status ${status}.${hint ? ' Check the model’s name and the base URL, which usually ends in /v1.' : ''}`,
    zh: `${hostOf(model)} 对 ${model.model} 的请求返回状态码 ${status}。${hint ? '请检查模型名称和接口地址（通常以 /v1 结尾）。' : ''}`,
  }
  return unavailable(status >= 500 ? 'model-failed' : 'model-request-refused', phrase, said)
}

export function rateLimited(model: Endpoint, said: string, wait?: Phrase): AppError {
  const phrase = {
    en: `${hostOf(model)} is limiting requests to ${model.model}. ${wait?.en ?? 'Try again later.'}`,
    zh: `${hostOf(model)} 限制了对 ${model.model} 的请求频率。${wait?.zh ?? '请稍后再试。'}`,
  }
  return unavailable('model-rate-limited', phrase, said)
}

export function modelTimedOut({ model }: Endpoint, seconds: number): AppError {
  return unavailable('model-timeout', {
    en: `${model} did not answer within ${seconds} s.`,
    zh: `${model} 未在 ${seconds} 秒内应答。`,
  })
}

export function streamBroken({ model }: Endpoint, said = ''): AppError {
  const phrase = {
    en: `The reply from ${model} broke off before its end, so none of it was used.`,
    zh: `${model} 的回复中途中断，已全部弃用。`,
  }
  return unavailable('model-stream-broken', phrase, said)
}

export function replyUnreadable(model: Endpoint, said: string): AppError {
  const phrase = {
    en: `What ${hostOf(model)} sent is not a model’s reply. Check the provider type and the base URL.`,
    zh: `${hostOf(model)} 返回的内容不是模型的回复。请检查接口类型和接口地址。`,
  }
  return unavailable('model-reply-unreadable', phrase, said)
}

export function filtered({ model }: Endpoint): AppError {
  return unavailable('model-declined', {
    en: `${model} declined to answer, or its provider’s content filter stopped the reply.`,
    zh: `${model} 拒绝作答，或回复被服务方的内容过滤拦截。`,
  })
}

export function promptTooLong({ model, contextWindow }: Sized, tokens: number): AppError {
  return new AppError('prompt-too-long', {
    en: `The prompt has about ${count(tokens)} tokens, and the window of ${model} is ${count(contextWindow)}. Nothing was sent.`,
    zh: `提示词约有 ${count(tokens)} 个 token，而 ${model} 的上下文窗口为 ${count(contextWindow)}，未予发送。`,
  })
}

export function refusedAsTooLong({ model, contextWindow }: Sized, tokens: number, said: string): AppError {
  return new AppError('prompt-too-long', {
    en: `The provider of ${model} refused a prompt of about ${count(tokens)} tokens as too long. The window is set to ${count(contextWindow)}; the real one may be smaller. It said: ${said}`,
    zh: `${model} 的服务方认为提示词过长（约 ${count(tokens)} 个 token）。上下文窗口设为 ${count(contextWindow)}，实际窗口可能更小。服务方的说明：${said}`,
  })
}

const RAISE_WINDOW = {
  en: `Raise the server’s window (in Ollama, OLLAMA_CONTEXT_LENGTH; the assistant works best from 64,000), and set the real one under ${SETTINGS.en}.`,
  zh: `请调大服务端的上下文窗口（Ollama 为 OLLAMA_CONTEXT_LENGTH，助手建议不低于 64,000），并在${SETTINGS.zh}中填写实际窗口。`,
}

export function promptCut(model: Sized, sent: number, read: number, servedWindow?: number): AppError {
  const [tokens, host, set] = [count(sent), hostOf(model), count(model.contextWindow)]
  const cause = servedWindow
    ? {
        en: `${host} runs ${model.model} with a window of ${count(servedWindow)} and cuts what does not fit. That is too small for a prompt of about ${tokens} tokens and its reply`,
        zh: `${host} 以 ${count(servedWindow)} 的上下文窗口运行 ${model.model}，超出部分会被截断。该窗口容纳不下约 ${tokens} 个 token 的提示词及其回复`,
      }
    : {
        en: `${host} cut the prompt: ${model.model} read ${count(read)} of about ${tokens} tokens`,
        zh: `${host} 截断了提示词：约 ${tokens} 个 token 中，${model.model} 只读到 ${count(read)} 个`,
      }
  return new AppError('prompt-too-long', {
    en: `${cause.en}, so the reply was not used. The window is set to ${set} here. ${RAISE_WINDOW.en} Or send less at once.`,
    zh: `${cause.zh}，因此回复未予采用。此处设置的窗口为 ${set}。${RAISE_WINDOW.zh}也可减少单次发送的内容。`,
  })
}

export function windowSmaller(model: Sized, servedWindow: number): AppError {
  return unavailable('model-window-smaller', {
    en: `${hostOf(model)} runs ${model.model} with a window of ${count(servedWindow)}, not the ${count(model.contextWindow)} that is set here, and cuts longer prompts. ${RAISE_WINDOW.en}`,
    zh: `${hostOf(model)} 以 ${count(servedWindow)} 的上下文窗口运行 ${model.model}，而非此处设置的 ${count(model.contextWindow)}，更长的提示词会被截断。${RAISE_WINDOW.zh}`,
  })
}

export function toolsRefused({ model }: Endpoint, { en, zh }: Phrase): AppError {
  return unavailable('model-tools-refused', {
    en: `${model} answers a plain prompt, but a tool call failed. Nodes and summaries can use it; for the assistant, choose another model or turn on tool calls at its server. ${en}`,
    zh: `${model} 能回答普通提示词，但工具调用失败。节点和摘要可以使用它；助手须改用其他模型，或在其服务端开启工具调用。${zh}`,
  })
}

export function emptyReply({ model, contextWindow }: Sized, sent: number, reasoned: boolean): AppError {
  const share = `${Math.round((100 * sent) / contextWindow)}%`
  return unavailable('empty-reply', {
    en: `${model} ${reasoned ? 'sent only reasoning, and no answer' : 'sent an empty reply'}. The prompt had ${count(sent)} tokens, ${share} of its window of ${count(contextWindow)}.`,
    zh: `${model} ${reasoned ? '只返回了思考过程，没有给出回答' : '返回了空回复'}。提示词有 ${count(sent)} 个 token，占上下文窗口 ${count(contextWindow)} 的 ${share}。`,
  })
}

export function cutOff(tokens: number): AppError {
  return unavailable('reply-cut-off', {
    en: `The model’s reply was cut off at its output limit, after ${count(tokens)} tokens, and was not used. Ask for less at once.`,
    zh: `模型的回复在 ${count(tokens)} 个 token 处因达到输出上限被截断，未予采用。请减少单次要求的内容。`,
  })
}

export function calledInstead(tool: string): AppError {
  return unavailable('reply-is-call', {
    en: `The model tried to call the tool “${tool}” and gave no answer. It has no tools here.`,
    zh: `模型试图调用工具“${tool}”，没有给出回答。此处不提供任何工具。`,
  })
}
