import { anyOf } from './lists'

/** Matches at `lastIndex`. English and Korean entries are whole words. */
function opener(spaced: string, chinese: string): RegExp {
  return new RegExp(`${anyOf(spaced)}(?![a-z0-9'가-힣_-]|\\.\\w)|${anyOf(chinese)}`, 'y')
}

/** The words that may stand before a task and are left out of it, by what they mean. */
export const OPENERS = {
  earlier: opener(
    `before_that before_this before_doing_(?:so|that|this) beforehand but_first prior_to_that
      그_?전에 그에_앞서 그보다_먼저`,
    '在?[此这那]之前 (?:但是?|不过)(?:要|得)?先',
  ),
  parallel: opener(
    `meanwhile in_the_meantime at_the_same_time in_parallel simultaneously concurrently while_you're_at_it
      while_that_(?:runs|is_running|happens) 동시에 그와_동시에 그_?동안 그_?사이에? 한편 병행해서 병렬로`,
    '与此同时 同时 在?此期间 这期间 并行地?',
  ),
  asking: opener(
    `then next(?!_(?:week|month|quarter|year|steps?|time|sprint)) first(?!_seen) firstly first_of_all first_off secondly thirdly
      (?:second|third|last)(?=,) finally lastly afterwards? after_(?:that|this|which) subsequently following_that from_there
      (?:once|when|after)_(?:that's|that_is|this_is|it's|you're|you_are)_(?:done|finished|complete) (?:once|when)_(?:done|finished)
      last_but_not_least to_(?:start|begin|finish|wrap_up)(?:_with)?(?=,) at_the_end(?=,) please pls plz kindly
      (?:can|could|would|will)_(?:you|we|someone|somebody|u) any_chance_(?:you|we)_(?:can|could) i_was_wondering_if_you_could are_you_able_to can_i_(?:ask|get)_you_to do_you_mind would_you_mind mind(?=_\\w+ing)
      (?:i|we)_(?:need|want|would_like)_(?:you_|someone_)?to (?:i|we)'d_like_(?:you_)?to let's let_us
      (?:you|we|i)(?:'ll|_will)?(?:_also|_then|_still)?_(?:should|must|need_to|have_to|ought_to) need_(?:you_)?to (?<!and_)you_can
      help_(?:me|us)(?:_to)? go_ahead(?:_and)? be_sure_to make_sure_(?:to|you) remember_to don't_forget_to do_not_forget_to
      try_(?:to|and) proceed_to (?:start|begin|finish|end|wrap_up|follow_up)(?:_off|_up)?_(?:by|with(?=_\\w+ing))
      it_would_be_(?:great|good|nice)_(?:if_you_could|to) (?:the_)?(?:next|first|last|final)_step_is_to your_(?:job|task)_is_to
      먼저 우선 일단 첫째 둘째 셋째 그_?다음(?:에는?|으로)? 다음으로 그_?후에? 그_?뒤에? 이후에? 그리고_나서 그러고_나서 그런_다음
      그런_뒤 이어서 마지막으로 마지막에 끝으로 끝나면`,
    `首先 一开始 末了 据此 先(?![前后]) 然后 接着 紧接着 接下来 随后 之后 而后 其次 最后(?!一[次条个台]|登录) 最终 再(?:次|去|来)? 下一步 完了(?:之后|以后)?
      完事后 (?:完成|[弄做搞干]完|搞定|弄好)[之以]?后 第[一二三四五六七八九十]步 第[一二三四五](?=[,、]) 请(?![求假勿])(?:你们?|您)? 麻烦(?:你们?|您)? 烦请 劳驾 拜托
      [帮替给]我们? 帮忙 能不能 能否 可不可以 可以 (?:我们?|你们?)?(?:还|也)?(?:需要|想请|想让|希望)你? 记得 别忘了 不要忘[了记] 务必 必须
      咱们 顺便 顺手`,
  ),
  filler: opener(
    `and but so also plus now just ok okay alright all_right right(?=,) well um+ uh+ hmm+ er oh hey hi hello yeah yes anyway
      (?:hey|hi|hello)_(?:team|all|there|folks|guys) good_morning thanks(?:_a_lot|_in_advance)? thank_you cheers
      actually basically maybe perhaps quickly briefly carefully simply immediately urgently promptly thoroughly really
      additionally asap right_away real_quick kind_of sort_of like(?=,) you_know(?=,) honestly sure(?=,) great(?=,|$) quick_(?:one|favou?r|question) ideally hopefully by_the_way btw go(?=_[a-z]+_(?:the|all|me|a)\\b)(?!_(?:through|over|to|into))
      (?:if|when|whenever)_you(?:'ve_got|_have|_get|_find)_(?:a_|some_|the_)?(?:moment|minute|second|sec|chance|time)
      (?:if|when)_you_(?:can|could|don't_mind)(?=,|$) if_possible when_you(?:'re|_are)_free as_soon_as_(?:possible|you_can)
      그리고 또 또한 그럼 그러면 그런데 근데 자 음+ 어+ 아 저기요? 혹시 좀 제발 빨리 얼른 즉시 바로 당장 신속히 간단히 간단하게 꼼꼼히
      지금 이제 추가로 아울러 안녕하세요 감사합니다 고마워요? (?:죄송|미안)(?:하지만|한데요?) 괜찮(?:다|으시|으시다|으)면
      가능하(?:다|시)?면 시간_?(?:되|나|있으|괜찮으)(?:시)?면 시간_?(?:될|날|되실|나실)_때`,
    `并且 并(?![发行非不没未]) 而且 以及 另外 此外 还有 还要 也 但是? 不过 所以 那么 那就 那啥 话说 那个(?=,|$) 那(?=[,先你]) 就(?![绪是]) 则 嗯+ 呃+ 哦 啊 哎 唉
      喂 好的 好(?=,|$) 行(?=,|$) 对了 你好 您好 大家好 谢谢你?了? 多谢 辛苦你?了?(?:一下)? 不好意思 赶紧 赶快 马上 立即 立刻 尽快 迅速 快速 抓紧
      简单地? 简要地? 仔细地? 认真 直接 现在 (?:如果|要是)?你?(?:有空|方便|有时间|得空)(?:的时候|的话|时)? (?:如果)?可以的话 你(?=[先再把帮去])`,
  ),
}
