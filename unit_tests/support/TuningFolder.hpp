#pragma once

#include <gtest/gtest.h>
#include <ReduceX/tuning/TuningStore.hpp>
#include <filesystem>
#include <fstream>
#include <random>

namespace Testing {

/// Gives a test a folder of its own, and leaves no tuning behind.
class TuningFolder : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(std::filesystem::create_directory(m_folder));
    ReduceX::clear_tuning();
  }
  void TearDown() override {
    ReduceX::clear_tuning();
    std::filesystem::remove_all(m_folder);
  }

  std::string path(const std::string& name = "tuning.json") const { return m_folder / name; }
  std::string write(const std::string& text) const {
    std::ofstream(path(), std::ios::binary) << text;
    return path();
  }

 private:
  std::filesystem::path m_folder =
      testing::TempDir() + "reducex-" + std::to_string(std::random_device()());
};

}  // namespace Testing
