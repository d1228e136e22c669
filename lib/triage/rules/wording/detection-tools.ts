import type { Phrase } from '@/lib/base/language'
import { fold, typed } from '@/lib/base/text'
import type { Topic } from '../case'

export interface DetectionTool {
  name: string
  kind: 'ndr' | 'waf' | 'edr' | 'siem' | 'other'
  /** Its address or a path through its menus. */
  where: string | null
}

/** What each kind of tool can tell about each question. A kind that can tell nothing is left out. */
const TOOL_HINTS: Record<DetectionTool['kind'], Partial<Record<Topic, Phrase>>> = {
  ndr: {
    asset: {
      en: 'look for the product among the assets and services seen in traffic',
      zh: '在流量识别出的资产和服务中查找该产品',
    },
    exposure: {
      en: 'see whether outside addresses have connected to the hosts',
      zh: '查看相关主机是否有来自外部地址的连接',
    },
    traces: { en: 'search alerts by vulnerability id and host address', zh: '按漏洞编号和主机地址检索告警' },
    compromise: {
      en: 'review alerts marked as successful, and unusual outbound or lateral traffic from the hosts',
      zh: '查看判定为攻击成功的告警，以及主机的异常外连和横向访问',
    },
  },
  waf: {
    exposure: {
      en: 'see whether the hosts are behind a published site',
      zh: '核对相关主机是否在对外发布的站点之列',
    },
    traces: {
      en: 'search both blocked and log-only events for the sites',
      zh: '检索相关站点的拦截记录和仅告警记录',
    },
    compromise: {
      en: 'review suspicious requests that were let through, and their responses',
      zh: '查看未被拦截的可疑请求及其响应',
    },
    remediation: {
      en: 'confirm that a rule for this flaw is blocking; that is a stopgap, not a fix',
      zh: '确认针对该漏洞的规则处于拦截模式；这只是缓解，不是修复',
    },
  },
  edr: {
    asset: {
      en: 'search the software list for the product and its versions',
      zh: '在软件清单中查找该产品及其版本',
    },
    traces: { en: 'review exploit alerts on the hosts', zh: '查看相关主机的漏洞利用告警' },
    compromise: {
      en: 'look for unexpected child processes of the service, and new files, accounts or start-up entries',
      zh: '查看服务进程的异常子进程、新增文件、账号和启动项',
    },
  },
  siem: {
    traces: {
      en: 'search access and application logs by host, and confirm that they cover the whole period',
      zh: '按主机检索访问日志和应用日志，并确认日志覆盖整个时段',
    },
    compromise: {
      en: 'correlate suspicious requests with later sign-ins, privilege changes and data transfers',
      zh: '关联可疑请求之后的登录、提权和数据外传记录',
    },
  },
  other: {
    traces: { en: 'search for alerts about the hosts', zh: '检索与相关主机有关的告警' },
    compromise: { en: 'review unusual activity on the hosts', zh: '查看相关主机的异常行为记录' },
  },
}

/** Where to look in one tool for one question, with the id to search for. */
export function toolLine(
  { name, kind, where }: DetectionTool,
  topic: Topic,
  id: string | null,
): Phrase | null {
  const hint = TOOL_HINTS[kind][topic]
  if (!hint) return null
  const place = typed(where)
  const term = topic === 'traces' ? id : null
  return {
    en: `${fold(name)}${place ? ` (${place})` : ''}: ${hint.en}${term ? `; try the keyword ${term}` : ''}.`,
    zh: `${fold(name)}${place ? `（${place}）` : ''}：${hint.zh}${term ? `，可用关键词${term}` : ''}。`,
  }
}
