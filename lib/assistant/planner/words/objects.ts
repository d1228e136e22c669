import { cue } from './lists'

/** What is written to be read. */
export const DOCUMENTS = cue(
  `reports? summary summaries notes? write-?ups? post-?mortems? documentation docs? wiki readme timeline minutes memo
    brief briefing recap overview findings conclusions? lessons handover hand-?off changelog advisory bulletin
    record journal runbook guide manual article page confluence account_of update retrospective comment rundown
    one-pager bullet_points takeaways`,
  `报告 总结 纪要 记录 纪录 文档 文件说明 说明 摘要 简报 周报 日报 月报 通报 公告 笔记 时间线 复盘 结论 手册 知识库 备忘 材料 小结 台账 交接
    보고서 리포트 요약 문서 노트(?!북) 기록 일지 회의록 타임라인 위키 메모 결론 매뉴얼 가이드 공지문 경위서 인수인계`,
  'g',
)

export const PLANS = cue(
  `plans? roadmaps? schedules? strateg(?:y|ies) timetable milestones? order priorit(?:y|ies) sequence next_steps
    approach proposal phases agenda rollout`,
  `计划(?!任务) 方案 规划 路线图 排期 时间表 预案 顺序 优先级 里程碑 安排 日程 思路 步骤
    계획 로드맵 일정 전략 방안 순서 우선순위 대책 스케줄 플랜`,
  'g',
)

/** What is built to be used. */
export const ARTIFACTS = cue(
  `rules? scripts? quer(?:y|ies) dashboards? signatures? playbooks? templates? tools? jobs? parsers? alerts? tests?
    detections? filters? polic(?:y|ies) generator pipeline config configuration thresholds? code`,
  `规则 脚本 语句 看板 仪表[盘板] 剧本 模板 工具 任务 签名 策略 用例 程序 配置 阈值 代码 白名单
    룰 규칙 스크립트 대시보드 플레이북 템플릿 도구 시그니처 정책 쿼리 설정 임계[값치] 코드`,
  'g',
)

export const RAW_DATA = cue(
  'logs? alerts events iocs indicators samples evidence artifacts list inventory hosts accounts data',
  '(?:日志|告警|样本|数据|资产)(?:都|全部|一下)?(?:出来|起来)?$ (?:로그|경보|데이터)[을를]?_$',
)
export const NEWS = cue('an? findings conclusions results', '一?[个份] 结[论果] 결[론과]')
export const CASE_FILES = cue('tickets? case jira log(?!_[a-z])', '工单 案件 티켓 사건')
export const BLOCK_LISTS = cue(
  '(?:block|black|deny|ban)_?-?lists? quarantine offline',
  '黑名单 (?:封禁|阻断|封锁)(?:列表|名单|清单) 차단_?(?:목록|리스트) 블랙리스트',
)
export const NEW = cue('^(?:an?|another|two|three) new', '新 一?[条个份张套] 새 신규 하나')
export const EXISTING = cue(
  'existing current exclusions? exceptions? conditions? fields? (?:to|in|into)_(?:the|our|that|this|it)',
  '例外 白名单 条件 字段 现有 原有 已有 既有 [里中] ^[给为在把将] 기존 현재 [가-힣]에_',
)
export const CREDENTIALS = cue(
  'passwords? credentials',
  '密码(?!策略|规则|复杂|长度) 口令(?!策略) 비밀번호(?!_정책) 패스워드(?!_정책)',
)
export const LISTINGS = cue(
  '(?:list|inventory)_of',
  '(?:清单|列表|名单)$ (?:목록|(?<!체크|블랙|화이트)리스트)[을를]?_?$',
)
export const TESTS = cue(
  '(?<!pen_|penetration_)tests? testing test_suite regression checks? validation verification dry_run to_(?:confirm|verify|validate|check|prove|make_sure|ensure|test)',
  '测试 验证 回归 用例 테스트 검증',
)
/** Running something for this purpose tests it, unless it is a search. */
export const TRIAL = cue(
  '(?:to|and)_see_(?:if|whether)',
  '看看?(?:有没有|是否|是不是|能不能|会不会|效果) 确认 核实',
)
export const SEARCHES = cue(
  'quer(?:y|ies) search lookup hunt sweep inventory whois',
  '查询 搜索 검색 조회 쿼리',
)
export const ANALYSES = cue(
  'analysis assessment review investigation comparison triage audit',
  '分析 评估 분석 평가',
)

export const YES_OR_NO = cue(
  'whether if',
  '是否 是不是 有没有 有无 能否 能不能 会不会 还是 与否 (.)[不没]\\1 [没吗]有?$ [는은인한된운른닌건]지 여부 [는은인]가_',
)
export const STATED = cue('^(?:that|nothing|nobody|no_one|everything)', '已经? 不再 没有')
export const WHICH = cue(
  '^(?:which|what|who|where|when|how_many)',
  '哪些 哪[台个里几] 多少 谁 어느 어떤 어디 누가 누구 몇_',
)
export const CAUSES = cue(
  'why (?:root_)?causes? caused how(?!_many) reasons? impact blast_radius patterns? severity what_(?:happened|went_wrong)',
  '为什么 为何 原因 根因 怎么 如何 影响(?:范围|面) 规律 왜_ 원인 이유 어떻게 영향_?(?:범위|도) 경위 (?:침투|유입|감염)_경로',
)

/** A check for one of these asks whether something that was done has worked. */
export const OUTCOMES = cue(
  `works? working worked stopped stops ceased fixed patched resolved applied effective effect succeeded successful(?:ly)?
    pass(?:es|ed)? no_longer any_?more gone healthy back_(?:up|online|to) correctly properly as_expected fires? triggers?
    holds? restored recovered removed closed blocked in_place intact valid cleanly comes?_(?:back|up) fix dropped gone_down
    broke broken breaks unaffected`,
  `生效 有效 正常 成功 恢复 停了 停止 消失 修复 修好 通过 不再 可用 起作用 符合预期 干净 清除 触发 命中 到位 正确 完整 效果 下降 减少 能用
    정상 작동 동작 멈췄 멈추 중단됐 사라졌 해결 적용[됐되] 반영[됐되] 복구[됐되] 차단[됐되] 제거[됐되] 성공 통과 제대로 잘_ 더_이상 효과 줄었 막혔 끊겼`,
)

/** A check for one of these asks what something is. */
export const JUDGEMENTS = cue(
  `duplicates? same related linked connected malicious benign legitimate legit phishing spam suspicious
    (?:false|true)_(?:positive|alarm)s? compromised correlated? similar anomalous real genuine belongs? patterns? unusual`,
  `重复 同一 相同 相关 有关 关联 恶意 误报 钓鱼 可疑 失陷 入侵 真实 属于 规律 正常(?:业务|行为|操作)
    중복 같은 동일 관련 연관 악성 오탐 정탐 피싱 의심 패턴 침해 실제_공격 정상_?(?:행위|업무)`,
)
