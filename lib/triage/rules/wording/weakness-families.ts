import type { Phrase } from '@/lib/base/language'
import { say } from '@/lib/base/text'

export interface WeaknessFamily {
  /** Completes 此类漏洞可导致… and "Flaws of this type can lead to …". */
  consequence: Phrase
  /** Completes 重点查找… and "Look for …". */
  logs: Phrase
}

export const FAMILIES = {
  sql: {
    consequence: say('数据库内容被窃取或篡改', 'theft or alteration of database contents'),
    logs: say(
      '参数中带有引号、注释符或UNION、SLEEP等关键字的请求，以及数据库语法报错和异常慢查询',
      'requests with quotes, comment marks or keywords such as UNION and SLEEP, database syntax errors and unusually slow queries',
    ),
  },
  query: {
    consequence: say('查询逻辑被篡改、数据被越权读取', 'altered queries and unauthorised reading of data'),
    logs: say(
      '参数中带有引号、括号或查询运算符的请求，以及查询解析报错',
      'requests with quotes, brackets or query operators, and query parsing errors',
    ),
  },
  command: {
    consequence: say('主机被执行任意命令', 'arbitrary commands being run on the host'),
    logs: say(
      '带有命令分隔符或命令行选项的请求，以及服务进程启动的shell和下载工具',
      'requests with shell separators or command-line options, and shells or download tools started by the service',
    ),
  },
  code: {
    consequence: say('主机被执行任意代码', 'arbitrary code being run on the host'),
    logs: say(
      '带有表达式、模板标记或代码片段的输入，以及服务的异常子进程和外连',
      'input with expressions, template marks or code, and unexpected child processes or outbound connections',
    ),
  },
  objects: {
    consequence: say('主机被执行任意代码', 'arbitrary code being run on the host'),
    logs: say(
      '带有序列化对象或JNDI地址的输入、类加载报错，以及异常的LDAP、RMI、DNS外连',
      'input with serialised objects or JNDI addresses, class-loading errors, and unexpected LDAP, RMI or DNS traffic',
    ),
  },
  script: {
    consequence: say('用户会话被劫持或页面被篡改', 'hijacked sessions or altered pages'),
    logs: say(
      '带有脚本标签或事件属性的请求和已存内容',
      'script tags or event attributes in requests and stored content',
    ),
  },
  browser: {
    consequence: say(
      '用户被诱导执行非本意的操作',
      'users being tricked into actions that they did not intend',
    ),
    logs: say(
      '来源页或跳转目标为外部站点的敏感请求',
      'sensitive requests whose referrer or redirect target is another site',
    ),
  },
  protocol: {
    consequence: say('请求、响应或日志被伪造', 'forged requests, responses or log entries'),
    logs: say(
      '带有编码换行符或相互矛盾的长度头的请求',
      'requests with encoded line breaks or conflicting length headers',
    ),
  },
  path: {
    consequence: say('预期目录之外的文件被读写', 'files being read or written outside the intended folder'),
    logs: say(
      '带有上级目录符号、其编码形式或绝对路径的请求，以及对配置和密钥文件的读取',
      'requests with parent-folder sequences, plain or encoded, or absolute paths, and reads of configuration or key files',
    ),
  },
  upload: {
    consequence: say('主机被植入恶意文件', 'malicious files being planted on the host'),
    logs: say(
      '脚本类文件的上传、网站目录中的新增文件及对其的访问',
      'uploads of scripts, new files in web folders and requests for them',
    ),
  },
  fetch: {
    consequence: say('内网服务或本地文件被间接访问', 'indirect access to internal services or local files'),
    logs: say(
      '带有内网地址或外部实体声明的请求，以及服务发起的异常连接',
      'requests with internal addresses or external entity declarations, and unexpected connections from the service',
    ),
  },
  authentication: {
    consequence: say(
      '受保护的功能被未经认证的人员使用',
      'protected functions being used without valid credentials',
    ),
    logs: say(
      '没有登录记录却成功访问管理接口的请求、陌生来源的登录，以及新增账号和配置变更',
      'successful requests to management interfaces with no sign-in, sign-ins from unfamiliar sources, new accounts and configuration changes',
    ),
  },
  authorisation: {
    consequence: say('数据或功能被越权访问', 'access to data or functions beyond what is permitted'),
    logs: say(
      '超出账号权限却成功的请求，以及角色和权限变更',
      'requests that succeeded beyond the rights of the account, and changes of roles or permissions',
    ),
  },
  privilege: {
    consequence: say('攻击者获得更高的系统权限', 'an attacker gaining higher privileges'),
    logs: say(
      '普通账号启动的高权限进程，以及系统目录中的文件变更',
      'privileged processes started by ordinary accounts, and changed files in system folders',
    ),
  },
  disclosure: {
    consequence: say('敏感信息泄露', 'disclosure of sensitive information'),
    logs: say(
      '对敏感接口或文件的批量访问，以及相关凭据的异常使用',
      'bulk access to sensitive interfaces or files, and unusual use of the credentials in them',
    ),
  },
  crypto: {
    consequence: say('受保护的数据被破解或伪造', 'protected data being recovered or forged'),
    logs: say(
      '证书或签名异常、协议降级，以及大量重复的握手',
      'unexpected certificates or signatures, protocol downgrades and many repeated handshakes',
    ),
  },
  memory: {
    consequence: say('程序崩溃或被执行任意代码', 'crashes or arbitrary code execution'),
    logs: say(
      '进程崩溃、转储和异常重启，以及此前的超长或畸形输入',
      'crashes, core dumps and restarts, and oversized or malformed input just before them',
    ),
  },
  overread: {
    consequence: say('内存数据泄露或程序崩溃', 'disclosure of memory or crashes'),
    logs: say(
      '畸形输入、长度异常的响应和进程崩溃',
      'malformed input, responses of unusual length and crashes',
    ),
  },
  outage: {
    consequence: say('服务中断', 'loss of service'),
    logs: say(
      '处理器、内存或连接数突增，服务无响应或重启，以及此前的异常请求',
      'spikes in processor, memory or connection use, hangs or restarts, and the requests just before them',
    ),
  },
  race: {
    consequence: say('安全检查被绕过或程序状态被破坏', 'bypassed checks or corrupted program state'),
    logs: say(
      '同一来源大量并发或反复超时的连接，以及进程崩溃',
      'many concurrent or repeatedly timed-out connections from one source, and crashes',
    ),
  },
  backdoor: {
    consequence: say('主机被他人暗中控制', 'covert control of the host'),
    logs: say(
      '与官方校验值不符的文件，以及来源不明的登录、进程和外连',
      'files that differ from official checksums, and unexplained sign-ins, processes or outbound connections',
    ),
  },
  input: {
    consequence: say('程序行为异常或安全限制被绕过', 'unintended behaviour or bypassed restrictions'),
    logs: say(
      '格式或取值异常的输入，以及随之出现的程序报错',
      'input of unusual form or value, and the errors that follow it',
    ),
  },
} satisfies Record<string, WeaknessFamily>
