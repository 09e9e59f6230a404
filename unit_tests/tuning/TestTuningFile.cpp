#include <ReduceX/tuning/Files.hpp>
#include <ReduceX/tuning/TuningFile.hpp>
#include <ReduceX/tuning/TuningStore.hpp>
#include <cstdlib>

#include "support/Errors.hpp"
#include "support/TuningFolder.hpp"

namespace {

using namespace ReduceX;
using Testing::refuses;

class TuningFiles : public Testing::TuningFolder {
 protected:
  static std::string file_of(const std::string& entries, const std::string& more = "") {
    return R"({"format": "reducex-tuning", "version": 1, )" + more + R"("entries": [)" + entries +
           "]}";
  }
  static std::string entry(const std::string& conditions, const std::string& hints) {
    return R"({"device": "X", )" + conditions + R"("hints": {)" + hints + "}}";
  }
  void load(const std::string& text) { load_tuning(write(text)); }

  Hints hints_for(Kind kind, std::uint64_t length, const char* label = "", const Hints& code = {},
                  bool order_matters = false) {
    Hints hints;
    Impl::resolve_hints({{"test", label}, defaults, code, kind, 1, length, 8, order_matters}, "X",
                        "", hints);
    return hints;
  }

  Impl::SpaceDefaults defaults{Impl::Backend::hip};
};

TEST_F(TuningFiles, CodeWinsOverFileAndFileOverTraits) {
  load(file_of(
      entry(R"("label": "dt", )", R"("block_size": 64)") + "," +
      entry("", R"("block_size": 96, "fence": "device")") + "," +
      entry(R"("kind": "scalar", "min_size": 100, "max_size": 1e3, )", R"("block_size": 128)") +
      "," + entry(R"("rank": 3, )", R"("block_size": 1)") + "," +
      entry(R"("value_bytes": 4, )", R"("block_size": 2)")));
  EXPECT_EQ(hints_for(Kind::scalar, 99).block_size, 96);
  EXPECT_EQ(hints_for(Kind::scalar, 100).block_size, 128);
  EXPECT_EQ(hints_for(Kind::scalar, 1000).block_size, 128);
  EXPECT_EQ(hints_for(Kind::scalar, 1001).block_size, 96);
  EXPECT_EQ(hints_for(Kind::exact, 500).block_size, 96);
  EXPECT_EQ(hints_for(Kind::loop, 500).block_size, 256);
  EXPECT_EQ(hints_for(Kind::scalar, 500, "dt").block_size, 64);
  EXPECT_EQ(hints_for(Kind::scalar, 500, "dt").fence, Fence::device);
  EXPECT_EQ(hints_for(Kind::scalar, 500, "dt", {{}, 32, {}, {}, {}, {}}).block_size, 32);
  EXPECT_EQ(hints_for(Kind::scalar, 500).finish, Finish::last_block);
}

TEST_F(TuningFiles, WeakerPromisesMustBeAllowed) {
  const std::string poll = entry("", R"("wait": "poll")");
  const std::string atomic = R"("finish": "atomic_host_init")";
  EXPECT_TRUE(refuses([&] { load(file_of(poll)); }, {"entries[0].hints.wait", "\"polling\""}));
  EXPECT_TRUE(refuses([&] { load(file_of(entry("", atomic))); },
                      {"entries[0].hints.finish", "\"atomic_finishes\""}));

  load(file_of(entry(R"("kind": "exact", )", atomic)));
  EXPECT_EQ(hints_for(Kind::exact, 9).finish, Finish::atomic_host_init);
  EXPECT_EQ(hints_for(Kind::exact, 9, "", {}, true).finish, Finish::last_block);

  load(file_of(poll + "," + entry("", atomic), R"("allow": ["polling", "atomic_finishes"], )"));
  EXPECT_EQ(hints_for(Kind::scalar, 9, "", {}, true).finish, Finish::atomic_host_init);
  EXPECT_EQ(hints_for(Kind::scalar, 9).wait, Wait::poll);
}

TEST_F(TuningFiles, AnotherDevicesEntriesGetOneWarning) {
  load(file_of(R"({"device": "Y", "hints": {"block_size": 1}}, {"device": "Z", "hints": {}})"));
  testing::internal::CaptureStderr();
  EXPECT_EQ(hints_for(Kind::scalar, 9).block_size, 256);
  EXPECT_EQ(hints_for(Kind::exact, 9).block_size, 512);
  const std::string warning = testing::internal::GetCapturedStderr();
  EXPECT_NE(warning.find("2 of 2 entries are for another device, such as \"Y\""),
            std::string::npos);
  EXPECT_EQ(warning.find('\n'), warning.size() - 1);
}

TEST_F(TuningFiles, EntriesUnderADevicesShortNameStillApply) {
  load(file_of(R"j({"device": "X (gfx942, 304 CUs)", "hints": {"block_size": 64}},)j" +
               entry("", R"("block_size": 96, "fence": "device")")));
  testing::internal::CaptureStderr();
  Hints hints;
  Impl::resolve_hints({{"test"}, defaults, {}, Kind::scalar, 1, 9, 8}, "X (gfx942, 304 CUs)", "X",
                      hints);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(hints.block_size, 64);
  EXPECT_EQ(hints.fence, Fence::device);
}

// In time that grew with the square of the entries, this would take the test's whole limit.
TEST_F(TuningFiles, TheLargestFilesAreReadOrRefusedAtOnce) {
  std::string objects = "{}", keys = R"("0": 0)";
  for (int i = 1; i < 1300000; ++i) objects += ",{}";
  EXPECT_TRUE(refuses([&] { load(file_of(objects)); }, {"entries[0]", "is missing"}));
  for (int i = 1; i < 300000; ++i) keys += ",\"" + std::to_string(i) + "\":0";
  EXPECT_TRUE(refuses([&] { load("{" + keys + "}"); }, {"more than 256 keys"}));
}

TEST_F(TuningFiles, AFaultNamesItsPlaceAndChangesNothing) {
  const std::string good = entry("", R"("block_size": 96)");
  load(file_of(good));
  const auto second = [&](const std::string& conditions, const std::string& hints) {
    return file_of(entry("", R"("block_size": 1)") + "," + entry(conditions, hints));
  };
  const std::pair<std::string, std::string> faults[] = {
      {"", "not JSON"},
      {"{\n\"format\": ,", "line 2, column 11"},
      {std::string("{\0}\0", 4), "UTF-8"},
      {"[]", "top level: expected an object"},
      {std::string(99, '['), "nested"},
      {file_of(good) + std::string(Impl::max_tuning_file_bytes, ' '), "too large"},
      {R"({"format": "reducex-sweep", "version": 1})", "format: expected \"reducex-tuning\""},
      {R"({"format": "reducex-tuning", "version": 3, "new": 1})", "version: 3 is newer"},
      {R"({"format": "reducex-tuning", "version": 1})", "\"entries\" is missing"},
      {file_of(R"({"hints": {}})"), "entries[0]: the key \"device\" is missing"},
      {second("", R"("blocksize": 1)"), "entries[1].hints.blocksize: unknown key"},
      {second("", R"("fence": "none")"), "entries[1].hints.fence: expected one of device, block"},
      {second("", R"("block_size": "64")"), "entries[1].hints.block_size: expected a whole"},
      {second("", R"("block_size": 6.5)"), "entries[1].hints.block_size"},
      {second("", R"("block_size": 1, "block_size": 2)"),
       "entries[1].hints.block_size: this key stands twice"},
      {second("", R"("occupancy": "3/2")"), "entries[1].hints.occupancy"},
      {second("", R"("occupancy": 0.5)"), "entries[1].hints.occupancy"},
      {second(R"("min_size": 9, "max_size": 8, )", ""), "entries[1].max_size"},
      {second(R"("min_size": 18446744073709551615, )", ""), "entries[1].min_size"}};
  for (const auto& fault : faults) {
    EXPECT_TRUE(refuses([&] { load(fault.first); }, {"load_tuning", path(), fault.second}));
  }
  for (const std::string& unreadable : {path("missing"), path("")}) {
    EXPECT_TRUE(
        refuses<std::runtime_error>([&] { load_tuning(unreadable); }, {unreadable, "cannot"}));
  }
  EXPECT_EQ(hints_for(Kind::scalar, 9).block_size, 96);
}

TEST_F(TuningFiles, ReadsAsEditorsSaveIt) {
  load("\xEF\xBB\xBF// Mine\r\n" +
       file_of(entry("", "\r\n\t\"block_size\": 96.0, /* half */ \"occupancy\": \" 1 / 2\"")) +
       "\r\n\r\n");
  const Hints hints = hints_for(Kind::scalar, 9);
  EXPECT_EQ(hints.block_size, 96);
  EXPECT_EQ(hints.occupancy.value().impl_rule().denominator, 2);
}

// This text is format version 1. Every later release must read it.
TEST_F(TuningFiles, SavingKeepsEveryEntryWhole) {
  const std::string text =
      R"({"format":"reducex-tuning","version":1,"allow":["polling"],"entries":[)"
      R"({"device":"Y","label":"é\"","kind":"several","rank":2,"value_bytes":24,"min_size":1,"max_size":9,)"
      R"("hints":{"occupancy":"2/3","occupancy_offset":-1,"block_size":33,"finish":"host","fence":"device","result_memory":"unified","wait":"poll"}},)"
      R"({"device":"X","hints":{"occupancy":7}},{"device":"X","kind":"loop","hints":{"occupancy":"avoid_max"}}]})";
  load(text);
  std::filesystem::create_symlink(path(), path("link"));
  save_tuning(path("link"));
  std::string saved = Impl::read_file(path(), 9999, "");
  EXPECT_NE(saved, text);
  saved.erase(
      std::remove_if(saved.begin(), saved.end(), [](char c) { return c == ' ' || c == '\n'; }),
      saved.end());
  EXPECT_EQ(saved, std::string(text).replace(text.find(":1,"), 3, ":2,"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(path("")), {}), 2);
  EXPECT_TRUE(refuses<std::runtime_error>([&] { save_tuning(path("no/folder")); },
                                          {"save_tuning", "no/folder"}));
}

}  // namespace
