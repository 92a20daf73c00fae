package io.muster.spark;

import static io.muster.spark.SqlFormat.fixed;

import java.sql.Date;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import org.apache.spark.unsafe.types.CalendarInterval;

/** The formats of dates, times and intervals. None converts between calendars or time zones. */
@SuppressWarnings("JavaUtilDate") // Spark's rows hold java.sql's classes by default.
final class TimeFormats {
    static final SqlFormat<Date> DATE =
            fixed(Date.class, Long.BYTES, (out, date) -> out.writeLong(date.getTime()), in -> new Date(in.readLong()));

    static final SqlFormat<LocalDate> LOCAL_DATE = fixed(
            LocalDate.class,
            Long.BYTES,
            (out, date) -> out.writeLong(date.toEpochDay()),
            in -> LocalDate.ofEpochDay(in.readLong()));

    static final SqlFormat<LocalTime> LOCAL_TIME = fixed(
            LocalTime.class,
            Long.BYTES,
            (out, time) -> out.writeLong(time.toNanoOfDay()),
            in -> LocalTime.ofNanoOfDay(in.readLong()));

    static final SqlFormat<Timestamp> TIMESTAMP = fixed(
            Timestamp.class,
            Long.BYTES + Integer.BYTES,
            (out, time) -> out.writeLong(time.getTime()).writeInt(time.getNanos()),
            in -> {
                Timestamp time = new Timestamp(in.readLong());
                time.setNanos(in.readInt());
                return time;
            });

    static final SqlFormat<Instant> INSTANT = fixed(
            Instant.class,
            Long.BYTES + Integer.BYTES,
            (out, time) -> out.writeLong(time.getEpochSecond()).writeInt(time.getNano()),
            in -> Instant.ofEpochSecond(in.readLong(), in.readInt()));

    static final SqlFormat<LocalDateTime> LOCAL_DATE_TIME = fixed(
            LocalDateTime.class,
            2 * Long.BYTES,
            (out, time) -> out.writeLong(time.toLocalDate().toEpochDay())
                    .writeLong(time.toLocalTime().toNanoOfDay()),
            in -> LocalDate.ofEpochDay(in.readLong()).atTime(LocalTime.ofNanoOfDay(in.readLong())));

    static final SqlFormat<Duration> DURATION = fixed(
            Duration.class,
            Long.BYTES + Integer.BYTES,
            (out, duration) -> out.writeLong(duration.getSeconds()).writeInt(duration.getNano()),
            in -> Duration.ofSeconds(in.readLong(), in.readInt()));

    static final SqlFormat<Period> PERIOD = fixed(
            Period.class,
            3 * Integer.BYTES,
            (out, period) ->
                    out.writeInt(period.getYears()).writeInt(period.getMonths()).writeInt(period.getDays()),
            in -> Period.of(in.readInt(), in.readInt(), in.readInt()));

    static final SqlFormat<CalendarInterval> CALENDAR_INTERVAL = fixed(
            CalendarInterval.class,
            2 * Integer.BYTES + Long.BYTES,
            (out, interval) ->
                    out.writeInt(interval.months).writeInt(interval.days).writeLong(interval.microseconds),
            in -> new CalendarInterval(in.readInt(), in.readInt(), in.readLong()));

    private TimeFormats() {}
}
