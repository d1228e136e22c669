import type { Phrase } from '@/lib/base/language'
import type { Definition } from '@/lib/workflow/definition'
import { type FileTrigger, objectAt, readFileTrigger, triggerEntries } from './file-triggers'
import { faultOf, isSupported } from './trigger-settings'

export interface TriggerNote {
  code: string
  message: Phrase
}

/** How a file's triggers will differ here. The same with or without its inline keys, which it never shows. */
export function triggerNotes(definition: Definition): TriggerNote[] {
  return triggerEntries(definition).flatMap((entry, index) => {
    const trigger = readFileTrigger(entry)
    if (!trigger) {
      return note('trigger-unreadable', {
        en: `Trigger ${index + 1} is not an object with a “type”, and is not set up.`,
        zh: `第 ${index + 1} 个触发器不是带有“type”的对象，不会创建。`,
      })
    }
    return notesOn(trigger).map(({ code, message }) =>
      note(code, {
        en: `Trigger “${trigger.name}”: ${message.en}`,
        zh: `触发器“${trigger.name}”：${message.zh}`,
      }),
    )
  })
}

function note(code: string, phrase: Phrase): TriggerNote {
  return { code, message: phrase }
}

function isFilled(value: unknown): boolean {
  return Object.keys(objectAt(value)).length > 0
}

function notesOn(trigger: FileTrigger): TriggerNote[] {
  const { type, settings, entry } = trigger
  if (type === 'manual') {
    const hasSettings = isFilled(entry.inputs) || isFilled(entry.mapping) || objectAt(entry.filter).expr
    const unused = note('trigger-manual', {
      en: 'A run is started by hand from the workflow’s Run page, which does not use this trigger’s inputs, mapping or filter.',
      zh: '手动运行从工作流的“运行”页面发起，不使用此触发器的输入、映射和过滤条件。',
    })
    return hasSettings ? [unused] : []
  }
  const fault = faultOf(type, settings)
  if (fault && !isSupported(type)) return [{ code: 'trigger-unsupported', message: fault }]
  return [
    fault
      ? note('trigger-invalid', {
          en: `It cannot be enabled until this is corrected on the Triggers page. ${fault.en}`,
          zh: `须先在“触发器”页面更正才能启用。${fault.zh}`,
        })
      : note('trigger-disabled', {
          en: 'It starts disabled. Publish the workflow, then enable it on the Triggers page.',
          zh: '导入后处于停用状态。请先发布工作流，再到“触发器”页面启用。',
        }),
    ...(type === 'schedule' ? scheduleNotes(trigger) : webhookNotes(trigger)),
    ...runNotes(trigger),
  ].filter((each) => each !== null)
}

function scheduleNotes({ settings, entry }: FileTrigger): (TriggerNote | null)[] {
  return [
    settings.cron && !settings.timeZone
      ? note('trigger-time-zone', {
          en: 'Its times are read in the organisation’s time zone, not the server’s.',
          zh: '其时间按本单位的时区解释，而非服务器时区。',
        })
      : null,
    isFilled(entry.mapping) || objectAt(entry.filter).expr
      ? note('trigger-no-request', {
          en: 'A schedule has no request, so its mapping and filter are not used.',
          zh: '定时触发没有请求内容，因此不使用其映射和过滤条件。',
        })
      : null,
  ]
}

function webhookNotes({ settings, entry }: FileTrigger): (TriggerNote | null)[] {
  const auth = objectAt(entry.auth)
  const { path, equals } = objectAt(entry.filter)
  return [
    note('trigger-address', {
      en: 'It has a new address, which the Triggers page shows. A key written in the file still works, and is stored encrypted and left out of exports; otherwise a key is made when it is enabled.',
      zh: '其地址已改变，见“触发器”页面。文件中写明的密钥仍然有效，将加密保存且不会导出；否则在启用时生成密钥。',
    }),
    auth.secretRef
      ? note('trigger-secret-ref', {
          en: 'Its auth.secretRef names a secret in Flocks, which is not read. Enter that value as its key, or give the sender a new one.',
          zh: '其 auth.secretRef 指向 Flocks 中的机密，这里不会读取。请将该值设为密钥，或向发送方提供新密钥。',
        })
      : null,
    auth.type === 'hmac'
      ? note('trigger-body-signed', {
          en: 'Its signature covers only the body, so each body starts one run and a repeat starts none. Give every event an id or a time in its body, or sign as Standard Webhooks specifies.',
          zh: '其签名仅覆盖请求体，因此相同的请求体只发起一次运行。请在每个事件的请求体中加入编号或时间，或改用 Standard Webhooks 签名。',
        })
      : null,
    auth.type === 'api_key' || auth.type === 'hmac'
      ? null
      : note('trigger-needs-key', {
          en: 'Its auth.type is neither api_key nor hmac. Here every request needs the key.',
          zh: '其 auth.type 既不是 api_key 也不是 hmac。这里每个请求都必须携带密钥。',
        }),
    isFilled(settings.mapping)
      ? note('trigger-mapping', {
          en: 'A request that lacks a mapped path is refused, where Flocks passes null. End a path with “?” if its value may be absent.',
          zh: '请求缺少映射中的某个路径时将被拒绝，而 Flocks 会传递 null。如果该值可以缺失，请在路径末尾加上“?”。',
        })
      : note('trigger-body-is-input', {
          en: 'It has no mapping, so the body must be a JSON object, and becomes the run’s input.',
          zh: '它没有映射，因此请求体必须是 JSON 对象，并将作为运行的输入。',
        }),
    settings.filter
      ? note('trigger-filter', {
          en: 'Its filter is applied. A request that lacks a value which the filter reads is refused with an error; guard such a value with “is defined”.',
          zh: '其过滤条件会生效。请求缺少条件所读取的值时将报错拒绝，可用“is defined”先作判断。',
        })
      : null,
    path != null || equals != null
      ? note('trigger-filter-unused', {
          en: 'Its filter.path and filter.equals are not used; only filter.expr is.',
          zh: '不使用其 filter.path 和 filter.equals，只使用 filter.expr。',
        })
      : null,
  ]
}

function runNotes({ entry }: FileTrigger): (TriggerNote | null)[] {
  const { policy, maxParallel, queueSize } = objectAt(entry.concurrency)
  const limited = (policy ?? 'allow') !== 'allow' || maxParallel != null || queueSize != null
  const same = policy === 'no_overlap' && (maxParallel ?? 1) === 1
  return [
    limited && !same
      ? note('trigger-concurrency', {
          en: 'Of its concurrency settings only the policy no_overlap is applied. There is no maxParallel, queueSize, queue, drop_oldest or drop_newest: otherwise each firing starts a run.',
          zh: '并发设置中只有 no_overlap 策略生效，不支持 maxParallel、queueSize、queue、drop_oldest 和 drop_newest：其余情况下每次触发都会发起运行。',
        })
      : null,
    objectAt(entry.runtime).timeoutSeconds == null
      ? null
      : note('trigger-timeout', {
          en: 'Its runtime.timeoutSeconds is not applied. Each node has a time limit; a whole run has none.',
          zh: '其 runtime.timeoutSeconds 不生效。时限针对每个节点，整次运行没有时限。',
        }),
  ]
}
