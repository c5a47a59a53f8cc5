package dev.jetlane.formats.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MessageOptions;
import com.google.protobuf.Descriptors;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes descriptors of {@code .proto} text. Options, services and extensions say nothing about a record, and are left out. */
final class ProtoFiles {
    private static final Pattern BUNDLED =
            Pattern.compile("(google/(protobuf|type)|confluent/type)/(?!descriptor)\\w+\\.proto");
    private static final Pattern MAP = Pattern.compile("map<\\s*([\\w.]+)\\s*,\\s*([\\w.]+)\\s*>");
    private static final Pattern SCALAR =
            Pattern.compile("double|float|bool|string|bytes|[su]?int(32|64)|s?fixed(32|64)");

    private final Map<String, String> references;
    private final Map<String, FileDescriptor> built = new HashMap<>();

    /** @param references their texts, by the names under which they are imported */
    ProtoFiles(Map<String, String> references) {
        this.references = references;
    }

    /** Some registries hand back a descriptor in Base64, where a producer registered that. */
    FileDescriptor build(String name, String text) throws IOException, Descriptors.DescriptorValidationException {
        FileDescriptorProto file = text.contains(";")
                ? describe(ProtoParser.Companion.parse(Location.get(name), text))
                : FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.strip()));
        var imports = new ArrayList<FileDescriptor>();
        for (String imported : file.getDependencyList()) {
            String source = built.containsKey(imported) ? null : source(imported);
            if (source != null) {
                built.put(imported, build(imported, source));
            }
            Optional.ofNullable(built.get(imported)).ifPresent(imports::add);
        }
        return FileDescriptor.buildFrom(withKnownImports(file, name), imports.toArray(FileDescriptor[]::new));
    }

    /** An import that is unknown serves options alone, or else a field's type is then found missing. */
    private FileDescriptorProto withKnownImports(FileDescriptorProto file, String name) {
        FileDescriptorProto.Builder known = file.toBuilder()
                .setName(name)
                .clearDependency()
                .clearPublicDependency()
                .clearExtension()
                .clearService();
        for (int i = 0; i < file.getDependencyCount(); i++) {
            if (built.containsKey(file.getDependency(i))) {
                if (file.getPublicDependencyList().contains(i)) {
                    known.addPublicDependency(known.getDependencyCount());
                }
                known.addDependency(file.getDependency(i));
            }
        }
        return known.build();
    }

    private @Nullable String source(String name) throws IOException {
        if (references.containsKey(name) || !BUNDLED.matcher(name).matches()) {
            return references.get(name);
        }
        try (InputStream bundled = ProtoFiles.class.getResourceAsStream("/" + name)) {
            return bundled == null ? null : new String(bundled.readAllBytes(), UTF_8);
        }
    }

    private static FileDescriptorProto describe(ProtoFileElement text) {
        boolean proto3 = text.getSyntax() == Syntax.PROTO_3;
        FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder().setSyntax(proto3 ? "proto3" : "proto2");
        Optional.ofNullable(text.getPackageName()).ifPresent(file::setPackage);
        text.getPublicImports()
                .forEach(name ->
                        file.addPublicDependency(file.getDependencyCount()).addDependency(name));
        file.addAllDependency(text.getImports());
        for (TypeElement type : text.getTypes()) {
            if (type instanceof MessageElement message) {
                file.addMessageType(describe(message, proto3));
            } else {
                file.addEnumType(describe((EnumElement) type));
            }
        }
        return file.build();
    }

    private static EnumDescriptorProto describe(EnumElement text) {
        EnumDescriptorProto.Builder type = EnumDescriptorProto.newBuilder().setName(text.getName());
        text.getConstants()
                .forEach(
                        value -> type.addValueBuilder().setName(value.getName()).setNumber(value.getTag()));
        return type.build();
    }

    /** The entries of maps come after the nested messages, so that a record's indexes count the declared ones. */
    private static DescriptorProto describe(MessageElement text, boolean proto3) {
        DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(text.getName());
        for (TypeElement type : text.getNestedTypes()) {
            if (type instanceof MessageElement nested) {
                message.addNestedType(describe(nested, proto3));
            } else {
                message.addEnumType(describe((EnumElement) type));
            }
        }
        var fields = new ArrayList<>(text.getFields());
        var oneOfByTag = new HashMap<Integer, Integer>();
        for (OneOfElement oneOf : text.getOneOfs()) {
            oneOf.getFields().forEach(field -> oneOfByTag.put(field.getTag(), message.getOneofDeclCount()));
            fields.addAll(oneOf.getFields());
            message.addOneofDeclBuilder().setName(oneOf.getName());
        }
        fields.sort(
                Comparator.comparing((FieldElement field) -> field.getLocation().getLine())
                        .thenComparing(field -> field.getLocation().getColumn()));
        for (FieldElement field : fields) {
            FieldDescriptorProto.Builder described = describe(field, message);
            Optional.ofNullable(oneOfByTag.get(field.getTag())).ifPresent(described::setOneofIndex);
            if (proto3 && field.getLabel() == Field.Label.OPTIONAL) {
                described.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
                message.addOneofDeclBuilder().setName("_" + field.getName());
            }
            message.addField(described);
        }
        return message.build();
    }

    private static FieldDescriptorProto.Builder describe(FieldElement text, DescriptorProto.Builder message) {
        Matcher map = MAP.matcher(text.getType());
        if (map.matches()) {
            String entry = text.getName() + "_MapEntry";
            message.addNestedTypeBuilder()
                    .setName(entry)
                    .addField(field("key", 1, map.group(1)))
                    .addField(field("value", 2, map.group(2)))
                    .setOptions(MessageOptions.newBuilder().setMapEntry(true));
            return field(text.getName(), text.getTag(), entry).setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
        }
        FieldDescriptorProto.Builder field = field(text.getName(), text.getTag(), text.getType());
        Optional.ofNullable(text.getDefaultValue()).ifPresent(field::setDefaultValue);
        if (text.getLabel() == Field.Label.REPEATED || text.getLabel() == Field.Label.REQUIRED) {
            field.setLabel(FieldDescriptorProto.Label.valueOf(
                    "LABEL_" + text.getLabel().name()));
        }
        return field;
    }

    private static FieldDescriptorProto.Builder field(String name, int tag, String type) {
        FieldDescriptorProto.Builder field = FieldDescriptorProto.newBuilder()
                .setName(name)
                .setNumber(tag)
                .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
        return SCALAR.matcher(type).matches()
                ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
                : field.setTypeName(type);
    }
}
