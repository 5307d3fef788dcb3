"""Solutions for 20 of MobileGym's cross-app tasks: taskkit validate --solutions solutions.py"""

from crossapp import commerce, content, life, work

VERSION = 1

SOLUTIONS = {
    "crossapp_commerce.AlipayBalanceToWechat": commerce.send_balance,
    "crossapp_commerce.AlipayLargestExpenseToMoments": commerce.post_largest_expense,
    "crossapp_commerce.AlipayThankTopIncomeTransfer": commerce.thank_for_largest_transfer,
    "crossapp_commerce.FinancialReportToNotes": commerce.note_balance_and_last_expense,
    "crossapp_commerce.MonthCompareThenExplainToNote": commerce.compare_months,
    "crossapp_commerce.Top3ExpenseSummaryToWechat": commerce.send_top_expenses,
    "crossapp_content.DailyLogToMoments": content.post_latest_notes,
    "crossapp_content.SpotifyNowPlayingToWechat": content.like_and_send_song,
    "crossapp_content.WechatReadingShareBookList": content.send_first_books,
    "crossapp_life.WeatherFirstNonRainyToCalendarAndSms": life.invite_to_run,
    "crossapp_life.WeatherFirstSunnyDayCalendarAlarm": life.plan_exercise,
    "crossapp_life.WeatherRainBranchNotify": life.warn_of_rain,
    "crossapp_work.CalendarEarliestToAlarm": work.wake_before_first_event,
    "crossapp_work.CountCurrentLogErrorsToWechat": work.count_log_errors,
    "crossapp_work.FullMeetingConflictCheckBroadcast": work.book_unless_busy,
    "crossapp_work.InspectionReportToWechat": work.report_open_faults,
    "crossapp_work.OrganizePdfReportsToWechat": work.gather_reports,
    "crossapp_work.ScheduleReleaseMeetingAndNotifyViaNotesWechatSms": work.book_and_announce,
    "crossapp_work.TencentMeetingLongestPlannedToWechat": work.send_longest_meeting,
    "crossapp_work.WeatherConditionalCancelMeeting": work.cancel_if_wet,
}
