package dev.jetlane.views;

import static dev.jetlane.views.Rig.BROKER;
import static dev.jetlane.views.Rig.put;
import static dev.jetlane.views.Samples.amount;
import static dev.jetlane.views.Samples.total;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.state.StoredLetter;
import dev.jetlane.views.status.ViewStatus;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Events as they really come. */
class RealEventsTest {
    private static final long NOON = Instant.parse("2026-01-01T12:00:00Z").toEpochMilli();

    private static String levelsTopic;
    private static RunningView levels;
    private static String totalsTopic;
    private static RunningView totals;

    @BeforeAll
    static void start() {
        levelsTopic = Rig.topic(4);
        levels = RunningView.start(Samples.levels(levelsTopic));
        totalsTopic = Rig.topic(4);
        totals = RunningView.start(Samples.totals(totalsTopic));
    }

    @AfterAll
    static void stop() {
        levels.close();
        totals.close();
    }

    private static void level(int partition, long recordTime, String id, long time, int value) {
        BROKER.topics()
                .await(Rig.PRODUCER.send(Rig.record(
                        levelsTopic,
                        partition,
                        recordTime,
                        null,
                        "{'id':'%s','time':%d,'value':%d}".formatted(id, time, value))));
        levels.caughtUp();
    }

    @Test
    void olderEventThatComesLaterIsIgnored() {
        level(0, NOON, "late", NOON + 5, 1);
        level(1, NOON + 9, "late", NOON, 2);
        assertThat(levels.row("late")).contains("'value':1.0");
    }

    @Test
    void equalTimesGoByLogOrderThenRecordTimeThenPartition() {
        level(2, NOON + 9, "tie", NOON, 1);
        level(2, NOON + 5, "tie", NOON, 2);
        assertThat(levels.row("tie")).contains("'value':2.0");
        level(3, NOON + 4, "tie", NOON, 3);
        level(1, NOON + 5, "tie", NOON, 4);
        assertThat(levels.row("tie")).contains("'value':2.0");
        level(3, NOON + 5, "tie", NOON, 5);
        assertThat(levels.row("tie")).contains("'value':5.0");
    }

    @Test
    void nullValueDeletesAndAnEarlierRecordDoesNotBringTheRowBack() {
        level(0, NOON, "gone", NOON, 1);
        put(levelsTopic, 1, "gone", null);
        levels.caughtUp();
        level(2, NOON + 1, "gone", NOON + 1, 2);
        assertThat(levels.row("gone")).isNull();
        level(1, NOON, "gone", NOON, 3);
        assertThat(levels.row("gone")).contains("'value':3.0");
    }

    @Test
    void nullValueIsADeadLetterWhereTheViewDeclaresNoDeletion() {
        put(totalsTopic, 0, "kept", amount("kept", 1));
        put(totalsTopic, 0, "kept", null);
        totals.caughtUp();
        assertThat(totals.row("kept")).isEqualTo(total(1, 1));
        assertThat(totals.reasons()).anyMatch(reason -> reason.contains("has no value"));
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "another key")
    void recordKeyAndPartitionDoNotMatter(String recordKey) {
        String id = "spread-" + recordKey;
        for (int i = 0; i < 8; i++) {
            put(totalsTopic, i % 4, recordKey, amount(id, i));
        }
        totals.caughtUp();
        assertThat(totals.row(id)).isEqualTo(total(8, 28));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/b/../c", " two words ", "機械-7", "آلة", "🍺", "name@partition"})
    void anyTextIsAKey(String id) {
        put(totalsTopic, 0, null, amount(id, 1));
        put(totalsTopic, null, id, amount(id, 2));
        totals.caughtUp();
        assertThat(totals.row(id)).isEqualTo(total(2, 3));
    }

    @Test
    void numbersInQuotesAreNumbers() {
        put(totalsTopic, 0, null, "{'id':'quoted','amount':'12'}");
        totals.caughtUp();
        assertThat(totals.row("quoted")).isEqualTo(total(1, 12));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':'bad','time':                                 | Not valid JSON
            {'id':'badÿ','time':1767268800000,'value':1}        | UTF-8
            {'id':'bad','time':1767268800000,'value':NaN}       | NaN
            {'id':'bad','time':1767268800000,'value':'NaN'}     | not a number
            {'id':'bad','time':1767268800000}                   | 'value' is missing
            {'id':'bad','time':'2999-01-01T00:00:00Z','value':1}| 10 minutes ahead
            {'id':'bad','time':1767268800,'value':1}            | must be seconds
            {'id':'bad','time':'2026-01-01T12:00:00','value':1} | no zone
            {'id':'bad','value':1}                              | no time
            {'time':1767268800000,'value':1}                    | no key
            {'id':'','time':1767268800000,'value':1}            | 0 bytes
            """)
    void unreadableEventIsADeadLetterWithItsBytesAndPosition(String json, String reason) {
        byte[] bytes = json.replace('\'', '"').getBytes(StandardCharsets.ISO_8859_1);
        RecordMetadata sent =
                BROKER.topics().await(Rig.PRODUCER.send(new ProducerRecord<>(levelsTopic, 3, null, bytes)));
        ViewStatus status = levels.caughtUp();
        List<StoredLetter> letters = levels.views.letters(levels.id).list(100);
        assertThat(letters).hasSize((int) status.deadLetters()).last().satisfies(letter -> {
            assertThat(letter.value()).isEqualTo(bytes);
            assertThat(letter.reason()).contains(reason);
            assertThat(List.of(letter.topic(), letter.partition(), letter.offset()))
                    .containsExactly(levelsTopic, 3, sent.offset());
        });
        assertThat(levels.row("bad")).isNull();
    }

    @Test
    void abortedRecordsDoNotCountAndATrailingMarkerLeavesNoLag() {
        try (Producer<byte[], byte[]> producer = BROKER.producer(Map.of("transactional.id", "outside"))) {
            producer.initTransactions();
            for (int amount = 1; amount <= 3; amount++) {
                producer.beginTransaction();
                BROKER.topics().await(producer.send(Rig.record(totalsTopic, 1, null, null, amount("txn", amount))));
                if (amount == 2) {
                    producer.commitTransaction();
                } else {
                    producer.abortTransaction();
                }
            }
        }
        var partition = new TopicPartition(totalsTopic, 1);
        RunningView.soon().untilAsserted(() -> {
            var mirrored = BROKER.admin()
                    .listConsumerGroupOffsets("jetlane.view." + totalsTopic + ".v1")
                    .partitionsToOffsetAndMetadata();
            assertThat(BROKER.topics().await(mirrored).get(partition))
                    .extracting(OffsetAndMetadata::offset)
                    .isEqualTo(BROKER.topics()
                            .offsets(List.of(partition), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                            .get(partition));
        });
        totals.caughtUp();
        assertThat(totals.row("txn")).isEqualTo(total(1, 2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "snappy", "lz4", "zstd"})
    void compressedRecordsAreRead(String codec) {
        try (Producer<byte[], byte[]> producer = BROKER.producer(Map.of("compression.type", codec))) {
            BROKER.topics().await(producer.send(Rig.record(totalsTopic, 2, null, null, amount(codec, 5))));
        }
        totals.caughtUp();
        assertThat(totals.row(codec)).isEqualTo(total(1, 5));
    }

    @Test
    void rowsShowAWriteOnceItsPositionIsReflected() {
        for (int i = 1; i <= 20; i++) {
            RecordMetadata sent = BROKER.topics().await(Rig.send(totalsTopic, i % 4, null, amount("mine", 1)));
            totals.views
                    .waits(totals.id)
                    .reflects(totalsTopic, Map.of(sent.partition(), sent.offset()), Duration.ofSeconds(60))
                    .join();
            assertThat(totals.row("mine")).isEqualTo(total(i, i));
        }
        assertThatThrownBy(() -> totals.views
                        .waits(totals.id)
                        .reflects(totalsTopic, Map.of(0, 1_000_000L), Duration.ofMillis(50))
                        .join())
                .hasCauseInstanceOf(java.util.concurrent.TimeoutException.class);
    }
}
