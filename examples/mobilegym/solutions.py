"""Solutions for 30 of MobileGym's cross-app tasks: taskkit validate --solutions solutions.py"""

from counterparts import by_program
from crossapp import commerce, content, life, work

VERSION = 1

SOLUTIONS = {
    "crossapp_commerce.AlipayLargestExpenseToMoments": by_program,
    "crossapp_commerce.AlipayLargestExpenseToNotes": by_program,
    "crossapp_commerce.AlipayYearCompareTopExpenseToWechat": by_program,
    "crossapp_commerce.MonthCompareThenExplainToNote": by_program,
    "crossapp_commerce.Top3ExpenseSummaryToWechat": by_program,
    "crossapp_content.DailyLogToMoments": by_program,
    "crossapp_content.ReadingPlanToNotes": by_program,
    "crossapp_content.WechatReadingStatsToWechat": by_program,
    "crossapp_life.WeatherFirstNonRainyToCalendarAndSms": by_program,
    "crossapp_life.WeatherFirstSunnyDayCalendarAlarm": by_program,
    "crossapp_work.ExistingMeetingToCalendar": by_program,
    "crossapp_work.MeetingFullFlowToWechat": by_program,
    "crossapp_work.MeetingMultiChannelNotify": by_program,
    "crossapp_work.MeetingReminderToNotes": by_program,
    "crossapp_work.ScheduleReleaseMeetingAndNotifyViaNotesWechatSms": by_program,
    "crossapp_work.SmsAndCalendarOnDate": by_program,
    "crossapp_work.TencentMeetingKeywordLongestParticipationToNotes": by_program,
    "crossapp_work.TencentMeetingLongestPlannedToWechat": by_program,
    "crossapp_work.WeatherConditionalCancelMeeting": by_program,
    "crossapp_commerce.AlipayBalanceToWechat": commerce.send_balance,
    "crossapp_commerce.AlipayThankTopIncomeTransfer": commerce.thank_for_largest_transfer,
    "crossapp_commerce.FinancialReportToNotes": commerce.note_balance_and_last_expense,
    "crossapp_content.SpotifyNowPlayingToWechat": content.like_and_send_song,
    "crossapp_content.WechatReadingShareBookList": content.send_first_books,
    "crossapp_life.WeatherRainBranchNotify": life.warn_of_rain,
    "crossapp_work.CalendarEarliestToAlarm": work.wake_before_first_event,
    "crossapp_work.CountCurrentLogErrorsToWechat": work.count_log_errors,
    "crossapp_work.FullMeetingConflictCheckBroadcast": work.book_unless_busy,
    "crossapp_work.InspectionReportToWechat": work.report_open_faults,
    "crossapp_work.OrganizePdfReportsToWechat": work.gather_reports,
}
